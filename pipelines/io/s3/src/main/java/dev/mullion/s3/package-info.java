/** Files in S3. */
@NullMarked
package dev.mullion.s3;

import org.jspecify.annotations.NullMarked;
