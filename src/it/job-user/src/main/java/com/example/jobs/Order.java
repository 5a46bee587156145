package com.example.jobs;

import java.io.Serializable;

/** A value of the user's own. */
public record Order(String shop, long cents) implements Serializable {}
