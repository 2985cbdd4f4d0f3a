package dev.millrace.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.BeanPropertyIntrospector;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import com.fasterxml.jackson.jr.ob.impl.POJODefinition;
import dev.millrace.cells.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Writes records as the JSON of a report, with their components' names in snake case. It uses
 * Jackson jr, which starts far faster than Databind. A {@link Json.Content} writes itself.
 */
public final class JsonReport {
  /** The name of the bundle set that must be started first. */
  public static final String SET = "json";

  private JsonReport() {}

  /** One object with the fields of all these records and maps. */
  public static String of(Object... parts) throws IOException {
    JSON mapper =
        JSON.builder()
            .enable(
                JSON.Feature.WRITE_NULL_PROPERTIES,
                JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .register(
                new JacksonJrExtension() {
                  @Override
                  protected void register(ExtensionContext context) {
                    context.appendModifier(new Conventions());
                  }
                })
            .build();
    return new Json()
        .text(
            json -> {
              json.writeStartObject();
              for (Object part : parts) {
                mapper.write(part, new WithoutOuterBraces(json));
              }
              json.writeEndObject();
            });
  }

  /** A list with an item for each entry. */
  public static <K, V, R> List<R> each(Map<K, V> entries, BiFunction<K, V, R> item) {
    return entries.entrySet().stream()
        .map(entry -> item.apply(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static final class Conventions extends ReaderWriterModifier implements ValueWriter {
    @Override
    public POJODefinition pojoDefinitionForSerialization(JSONWriter writer, Class<?> type) {
      POJODefinition plain =
          BeanPropertyIntrospector.instance().pojoDefinitionForSerialization(writer, type);
      return plain.withProperties(
          plain.getProperties().stream()
              .map(
                  field ->
                      new POJODefinition.Prop(
                          field.name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
                          null,
                          null,
                          null,
                          field.getter,
                          null,
                          null))
              .toList());
    }

    @Override
    public ValueWriter modifyValueWriter(JSONWriter writer, Class<?> type, ValueWriter usual) {
      return Json.Content.class.isAssignableFrom(type) ? this : usual;
    }

    @Override
    public void writeValue(JSONWriter writer, JsonGenerator json, Object value) throws IOException {
      ((Json.Content) value).writeTo(json);
    }

    @Override
    public Class<?> valueType() {
      return Json.Content.class;
    }
  }

  private static final class WithoutOuterBraces extends JsonGeneratorDelegate {
    private int depth;

    WithoutOuterBraces(JsonGenerator json) {
      super(json, false);
    }

    @Override
    public void writeStartObject() throws IOException {
      if (depth++ > 0) {
        super.writeStartObject();
      }
    }

    @Override
    public void writeStartObject(Object value) throws IOException {
      writeStartObject();
    }

    @Override
    public void writeStartObject(Object value, int size) throws IOException {
      writeStartObject();
    }

    @Override
    public void writeEndObject() throws IOException {
      if (--depth > 0) {
        super.writeEndObject();
      }
    }
  }
}
