/** A pipeline that runs the steps of a job file. */
@NullMarked
package com.example.jobs;

import org.jspecify.annotations.NullMarked;
