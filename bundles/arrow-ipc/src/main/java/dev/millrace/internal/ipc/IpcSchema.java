package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The fields of an IPC stream.
 *
 * @param dictionaryIds the id of each dictionary, keyed by its type object, since equal types may
 *     have different dictionaries
 */
public record IpcSchema(List<Field> fields, IdentityHashMap<DataType, Long> dictionaryIds) {}
