package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points on a map. */
public final class GeoPoints extends Marks<GeoPoints> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public GeoPoints() {}

  @Override
  Archetype archetype() {
    return Archetypes.GEO_POINTS;
  }

  /** Creates a point for each two numbers, which are its latitude and longitude in degrees. */
  public static GeoPoints of(double... latitudeAndLongitude) {
    return new GeoPoints().set("positions", latitudeAndLongitude);
  }
}
