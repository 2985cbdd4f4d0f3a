package dev.millrace.chunk.archetype;

import java.util.ArrayList;
import java.util.List;

/** The common archetypes, as Rerun 0.31 defines them. */
public final class Archetypes {
  private static final List<Archetype> ALL = new ArrayList<>();

  private static final String MARKS = " radii:Radius colors:Color class_ids:ClassId";
  private static final String LABELS = " labels:Text show_labels:ShowLabels";
  private static final String LAYER =
      " opacity:Opacity draw_order:DrawOrder magnification_filter:MagnificationFilter";

  public static final Archetype SCALARS = define("Scalars", "scalars:Scalar");
  public static final Archetype SERIES_LINES =
      define(
          "SeriesLines",
          "colors:Color widths:StrokeWidth names:Name visible_series:Visible"
              + " aggregation_policy:AggregationPolicy interpolation_mode:InterpolationMode");
  public static final Archetype TEXT_LOG =
      define("TextLog", "text:Text level:TextLogLevel color:Color");
  public static final Archetype TEXT_DOCUMENT =
      define("TextDocument", "text:Text media_type:MediaType");
  public static final Archetype POINTS_2D =
      define(
          "Points2D",
          "positions:Position2D keypoint_ids:KeypointId draw_order:DrawOrder" + MARKS + LABELS);
  public static final Archetype POINTS_3D =
      define("Points3D", "positions:Position3D keypoint_ids:KeypointId" + MARKS + LABELS);
  public static final Archetype LINE_STRIPS_3D =
      define("LineStrips3D", "strips:LineStrip3D" + MARKS + LABELS);
  public static final Archetype ARROWS_3D =
      define("Arrows3D", "vectors:Vector3D origins:Position3D" + MARKS + LABELS);
  public static final Archetype BOXES_3D =
      define(
          "Boxes3D",
          "half_sizes:HalfSize3D centers:Translation3D rotation_axis_angles:RotationAxisAngle"
              + " quaternions:RotationQuat fill_mode:FillMode"
              + MARKS
              + LABELS);
  public static final Archetype TRANSFORM_3D =
      define(
          "Transform3D",
          "translation:Translation3D rotation_axis_angle:RotationAxisAngle quaternion:RotationQuat"
              + " scale:Scale3D mat3x3:TransformMat3x3 relation:TransformRelation"
              + " child_frame:TransformFrameId parent_frame:TransformFrameId");
  public static final Archetype GEO_POINTS = define("GeoPoints", "positions:LatLon" + MARKS);
  public static final Archetype IMAGE =
      define("Image", "buffer:ImageBuffer format:ImageFormat" + LAYER);
  public static final Archetype ENCODED_IMAGE =
      define("EncodedImage", "blob:Blob media_type:MediaType" + LAYER);
  public static final Archetype DEPTH_IMAGE =
      define(
          "DepthImage",
          "buffer:ImageBuffer format:ImageFormat meter:DepthMeter colormap:Colormap depth_range:ValueRange"
              + " point_fill_ratio:FillRatio draw_order:DrawOrder magnification_filter:MagnificationFilter");
  public static final Archetype PINHOLE =
      define(
          "Pinhole",
          "image_from_camera:PinholeProjection resolution:Resolution camera_xyz:ViewCoordinates"
              + " child_frame:TransformFrameId parent_frame:TransformFrameId"
              + " image_plane_distance:ImagePlaneDistance color:Color line_width:Radius");
  public static final Archetype BOXES_2D =
      define(
          "Boxes2D",
          "half_sizes:HalfSize2D centers:Position2D draw_order:DrawOrder" + MARKS + LABELS);
  public static final Archetype LINE_STRIPS_2D =
      define("LineStrips2D", "strips:LineStrip2D draw_order:DrawOrder" + MARKS + LABELS);
  public static final Archetype TENSOR = define("Tensor", "data:TensorData value_range:ValueRange");
  public static final Archetype CLEAR = define("Clear", "is_recursive:ClearIsRecursive");
  public static final Archetype RECORDING_INFO =
      define("RecordingInfo", "start_time:Timestamp name:Name");

  private Archetypes() {}

  private static Archetype define(String name, String fields) {
    Archetype archetype = new Archetype(name, fields);
    ALL.add(archetype);
    return archetype;
  }

  public static List<Archetype> all() {
    return List.copyOf(ALL);
  }
}
