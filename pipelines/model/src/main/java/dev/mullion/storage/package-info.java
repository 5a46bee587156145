/** Where files are: on a disk, or in an object store that Beam's {@code FileSystems} reaches. */
@NullMarked
package dev.mullion.storage;

import org.jspecify.annotations.NullMarked;
