/** A live pipeline of one's own. */
package com.example.live;
