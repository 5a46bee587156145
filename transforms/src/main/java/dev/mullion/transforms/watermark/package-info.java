/**
 * The rules by which live partitions make a watermark. They do no I/O, so that job files and
 * KafkaIO share them. Nothing here is API.
 */
@NullMarked
package dev.mullion.transforms.watermark;

import org.jspecify.annotations.NullMarked;
