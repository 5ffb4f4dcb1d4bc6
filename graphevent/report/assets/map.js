// Events on a Mercator map of outlines and town names.
const EARTH_METRES = 6378137;
const east = (longitude) => (EARTH_METRES * longitude * Math.PI) / 180;
const north = (latitude) =>
  EARTH_METRES * Math.log(Math.tan(Math.PI / 4 + (Math.max(-85, Math.min(85, latitude)) * Math.PI) / 360));

function mapChart(choose) {
  const locate = (event) => (event.latitude === null ? null : [east(event.longitude), north(event.latitude)]);
  const frame = (bubbles, width, height) => {
    const [[left, right], [bottom, top]] = [bulk(bubbles, "x"), bulk(bubbles, "y")];
    const metres = Math.max((right - left) / width, (top - bottom) / height, 30) * 1.2;
    const around = (middle, pixels) => [middle - (pixels * metres) / 2, middle + (pixels * metres) / 2];
    return [around((left + right) / 2, width), around((bottom + top) / 2, height)];
  };
  const bare = { x_axis_type: null, y_axis_type: null, min_border: 0, background_fill_color: "#dde8ee" };
  const chart = new Chart(find("#map"), bare, locate, frame);
  const isClose = () => chart.plot.x_range.end - chart.plot.x_range.start < 300e3;
  const land = "#f7f4ec";
  for (const [rings, line_color] of [[data.atlas.patches, land], [data.atlas.outlines, "#cdc6b6"]]) {
    const source = new Bokeh.ColumnDataSource({
      data: { xs: rings.map(([xs]) => xs.map(east)), ys: rings.map(([, ys]) => ys.map(north)) },
    });
    const drawn = chart.plot.patches({ xs: field("xs"), ys: field("ys"), fill_color: land, line_color, line_width: 0.7, source });
    // Close up, these rough coasts would put harbours out at sea, so the towns' names stand alone.
    chart.plot.x_range.change.connect(() => {
      drawn.visible = !isClose();
      chart.plot.background_fill_color = drawn.visible ? bare.background_fill_color : land;
    });
  }
  chart.places = data.atlas.towns.map(([name, latitude, longitude]) => ({ name, x: east(longitude), y: north(latitude) }));
  // The open event's geotags lie under the bubbles.
  const geotags = chart.source(["x", "y"]);
  chart.plot.scatter({ x: field("x"), y: field("y"), size: 6, fill_color: colour("ink"), fill_alpha: 0.4, line_color: null, source: geotags });
  chart.marked = (event) => {
    geotags.data = columns((event?.geotags ?? []).map(([latitude, longitude]) => ({ x: east(longitude), y: north(latitude) })), ["x", "y"]);
  };
  // From afar a bubble hides all the events of its town, so it bears the town's name.
  chart.caption = (event) => (isClose() || !event.place ? clipped(event.name, 30) : event.place.split(",")[0]);
  const describe = () => {
    const { x_range: x, y_range: y } = chart.plot;
    const km = (x.end - x.start) / Math.cosh((y.start + y.end) / 2 / EARTH_METRES) / 1000;
    const unplaced = data.events.filter((event) => event.latitude === null).length;
    find("#map .hint").textContent =
      (km < 5000 ? `About ${number(+km.toPrecision(2))} km across. ` : "") + (unplaced ? `${number(unplaced)} not located.` : "");
  };
  // The scale depends on the latitude too, and the two ranges change one after the other.
  for (const range of [chart.plot.x_range, chart.plot.y_range]) range.change.connect(describe);
  return [chart, chart.show(["x", "y"], choose)];
}
