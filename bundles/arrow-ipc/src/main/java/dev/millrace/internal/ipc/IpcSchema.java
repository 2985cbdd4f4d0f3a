package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The fields of an IPC stream.
 *
 * @param dictionaryIds by the identity of each dictionary type among them
 */
public record IpcSchema(List<Field> fields, IdentityHashMap<DataType, Long> dictionaryIds) {}
