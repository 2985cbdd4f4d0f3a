/** An example of a store subscriber. */
@NullMarked
package com.example.alarm;

import org.jspecify.annotations.NullMarked;
