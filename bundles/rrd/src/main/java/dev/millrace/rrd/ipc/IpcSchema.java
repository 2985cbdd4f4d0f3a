package dev.millrace.rrd.ipc;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import java.util.List;
import java.util.Map;

/**
 * The fields of an IPC stream.
 *
 * @param dictionaryIds by the identity of each dictionary type among them
 */
public record IpcSchema(List<Field> fields, Map<DataType, Long> dictionaryIds) {}
