// The timeline and the map: one bubble for each listed event, drawn by BokehJS.
const KIND_COLOURS = { event: colour("accent"), topic: colour("blue"), album: colour("green"), minor: colour("grey") };
const EARTH_METRES = 6378137;
const east = (longitude) => (EARTH_METRES * longitude * Math.PI) / 180;
const north = (latitude) =>
  EARTH_METRES * Math.log(Math.tan(Math.PI / 4 + (Math.max(-85, Math.min(85, latitude)) * Math.PI) / 360));
const field = (name) => ({ field: name });
const columns = (rows, names) => Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
const extent = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const largest = extent(data.events.map((event) => event.documents))[1];

class Chart {
  // `locate` gives an event's [x, y], and `frame` the ranges that show some such points.
  constructor(section, options, locate, frame) {
    Object.assign(this, { section, locate, frame, bubbles: [], places: [], chosen: null });
    this.plot = Bokeh.Plotting.figure({
      tools: [],
      toolbar_location: null,
      sizing_mode: "stretch_both",
      outline_line_color: null,
      x_range: new Bokeh.Range1d({ start: 0, end: 1 }),
      y_range: new Bokeh.Range1d({ start: 1, end: 2 }),
      ...options,
    });
  }

  source(names) {
    return new Bokeh.ColumnDataSource({ data: columns([], names) });
  }

  // Draws the bubbles and labels over whatever is already there. `axes` are those that pan and zoom.
  async show(axes, choose) {
    const { plot } = this;
    const at = { x: field("x"), y: field("y") };
    this.marks = this.source(["x", "y", "size", "colour", "alpha", "name", "about"]);
    this.ring = this.source(["x", "y", "size"]);
    this.labels = this.source(["x", "y", "text", "offset", "align", "colour"]);
    const bubbles = plot.scatter({
      ...at, size: field("size"), fill_color: field("colour"), fill_alpha: field("alpha"),
      line_color: "white", line_width: 0.6, line_alpha: field("alpha"), source: this.marks,
    });
    bubbles.nonselection_glyph = bubbles.selection_glyph = null;
    plot.scatter({ ...at, size: field("size"), fill_color: null, line_color: colour("ink"), line_width: 1.5, source: this.ring });
    plot.text({
      ...at, text: field("text"), x_offset: field("offset"), text_align: field("align"), text_color: field("colour"),
      text_baseline: "middle", text_font: colour("sans"), text_font_size: "11px", source: this.labels,
      background_fill_color: "white", background_fill_alpha: 0.6, padding: 1, border_radius: 3,
    });

    const dimensions = axes.length === 2 ? "both" : "width";
    const pan = new Bokeh.PanTool({ dimensions });
    const wheel = new Bokeh.WheelZoomTool({ dimensions, modifiers: { ctrl: true } });
    const hover = new Bokeh.HoverTool({ renderers: [bubbles], tooltips: [["", "@name"], ["", "@about"]], limit: 3 });
    plot.add_tools(pan, wheel, hover, new Bokeh.TapTool({ renderers: [bubbles] }));
    plot.toolbar.active_scroll = wheel;
    this.marks.selected.properties.indices.change.connect(() => {
      const { indices } = this.marks.selected;
      if (!indices.length) return;
      choose(this.bubbles[extent([...indices])[1]].event);
      this.marks.selected.indices = [];
    });

    const button = (text, label, click) => element("button", { class: "chip", "aria-label": label, title: label, click }, text);
    this.section.querySelector(".zoom").append(
      button("+", "Zoom in", () => this.zoom(axes, 0.35)),
      button("−", "Zoom out", () => this.zoom(axes, 1 / 0.35)),
      button("Fit", "Show all listed events", () => this.fit()),
    );
    plot.x_range.change.connect(() => this.relabelSoon());
    plot.properties.inner_width.change.connect(() => this.fit());
    this.fit();
    await Bokeh.Plotting.show(plot, this.section.querySelector(".plot"));
  }

  // The best events are drawn last, so that they lie on top.
  list(events) {
    this.bubbles = events.toSorted((a, b) => b.rank - a.rank).flatMap((event) => {
      const [x, y] = this.locate(event) ?? [];
      const main = event.kind === "event";
      return x === undefined ? [] : {
        event, x, y, name: event.name, colour: KIND_COLOURS[event.kind], alpha: main ? 0.75 : 0.35,
        size: (main ? 7 : 4) + (main ? 17 : 10) * Math.sqrt(event.documents / largest),
        about: `${days.format(event.start)}, ${counted(event.documents, "document")}`,
      };
    });
    this.marks.data = columns(this.bubbles, this.marks.columns());
    this.mark(this.chosen);
    this.fit();
  }

  mark(event) {
    this.chosen = event;
    const rings = this.bubbles.filter((bubble) => bubble.event === event);
    this.ring.data = columns(rings.map((bubble) => ({ ...bubble, size: bubble.size + 5 })), this.ring.columns());
    this.relabelSoon();
  }

  pixels() {
    const box = this.section.querySelector(".plot");
    const { inner_width, inner_height } = this.plot.properties;
    return inner_width.is_unset ? [box.clientWidth, box.clientHeight] : [inner_width.get_value(), inner_height.get_value()];
  }

  fit() {
    if (!this.bubbles.length) return;
    const [[left, right], [bottom, top]] = this.frame(this.bubbles, ...this.pixels());
    this.plot.x_range.setv({ start: left, end: right });
    this.plot.y_range.setv({ start: bottom, end: top });
    this.relabelSoon();
  }

  // Zooms around the chosen event while it is in view.
  zoom(axes, factor) {
    const [x, y] = [this.plot.x_range, this.plot.y_range];
    const focus = this.bubbles.find((b) => b.event === this.chosen && x.start < b.x && b.x < x.end && y.start < b.y && b.y < y.end);
    for (const axis of axes) {
      const range = { x, y }[axis];
      const middle = focus?.[axis] ?? (range.start + range.end) / 2;
      const half = ((range.end - range.start) * factor) / 2;
      range.setv({ start: middle - half, end: middle + half });
    }
  }

  relabelSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.relabel(), 30);
  }

  // Labels in order of importance, each where it covers no earlier one.
  relabel() {
    const [width, height] = this.pixels();
    const { x_range: x, y_range: y } = this.plot;
    const pen = (this.pen ??= document.createElement("canvas").getContext("2d"));
    pen.font = `11px ${colour("sans")}`;
    const taken = [];
    const placed = [];
    const place = (mark, text, gap, ink) => {
      const across = ((mark.x - x.start) / (x.end - x.start)) * width;
      const up = ((mark.y - y.start) / (y.end - y.start)) * height;
      if (across < 0 || across > width || up < 7 || up > height - 7) return false;
      const length = pen.measureText(text).width;
      for (const side of gap ? [1, -1] : [0]) {
        const left = across + side * gap + ((side - 1) * length) / 2;
        const box = { left: left - gap - 4, right: left + length + gap + 4, up };
        const clash = taken.some((b) => b.left < box.right && box.left < b.right && Math.abs(b.up - up) < 16);
        if (clash || left < 0 || left + length > width) continue;
        taken.push(box);
        placed.push({ ...mark, text, offset: side * gap, align: ["right", "center", "left"][side + 1], colour: ink });
        return true;
      }
      return false;
    };
    const named = [...this.bubbles.filter((b) => b.event === this.chosen), ...this.bubbles.toReversed().filter((b) => b.event !== this.chosen)];
    const room = this.places.length ? 1 : Math.round(width / 55);
    for (const bubble of this.places.length ? named.filter((b) => b.event === this.chosen) : named.slice(0, 400)) {
      if (placed.length < room) place(bubble, clipped(bubble.name, 30), bubble.size / 2 + 4, colour("ink"));
    }
    for (const town of this.places) {
      if (placed.length < width / 30) place(town, town.name, 0, colour("muted"));
    }
    this.labels.data = columns(placed, this.labels.columns());
  }
}

function timelineChart(choose) {
  const people = (event) => Math.max(1, hasAuthors ? event.authors : event.documents);
  // Many events have one or two authors. A small fixed offset keeps them from hiding each other.
  const locate = (event) => [event.start, Math.log10(people(event) + (((event.rank * 0.618) % 1) - 0.5) * 0.4)];
  const frame = (bubbles) => {
    const [first, last] = bulk(bubbles, "x");
    const [low, high] = extent(bubbles.map((bubble) => bubble.y));
    const margin = Math.max((last - first) * 0.04, 3600e3);
    return [[first - margin, last + margin], [low - 0.15, high + 0.1 + (high - low) * 0.08]];
  };
  const chart = new Chart(find("#timeline"), { x_axis_type: "datetime" }, locate, frame);
  const { plot } = chart;
  const steps = [1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 1e6];
  plot.yaxis.ticker = new Bokeh.FixedTicker({ ticks: steps.map(Math.log10) });
  plot.yaxis.major_label_overrides = new Map(steps.map((step) => [Math.log10(step), number(step)]));
  plot.xaxis.formatter = new Bokeh.DatetimeTickFormatter({
    days: "%d %b", months: "%b %Y", hours: "%H:%M", minutes: "%H:%M", context: null,
  });
  Object.assign(plot.axis, {
    axis_line_color: null, minor_tick_line_color: null, major_tick_line_color: null,
    major_label_text_color: colour("muted"), major_label_text_font: colour("sans"),
  });
  plot.xgrid.grid_line_color = colour("line");
  plot.ygrid.grid_line_color = null;
  find("#timeline .hint").textContent = `Higher: more ${hasAuthors ? "authors. Larger: more " : ""}documents.`;
  return [chart, chart.show(["x"], choose)];
}

// The range of all the bubbles but a few stray ones, which a wrong clock or geotag puts far away.
function bulk(bubbles, axis) {
  const values = Float64Array.from(bubbles, (bubble) => bubble[axis]).sort();
  const strays = Math.floor(values.length * 0.02);
  const [low, high] = [values[strays], values.at(-1 - strays)];
  const near = values.filter((value) => low - (high - low) / 4 <= value && value <= high + (high - low) / 4);
  return extent([...near, ...bubbles.filter((b) => b.event.kind === "event").map((b) => b[axis])]);
}

function mapChart(choose) {
  const locate = (event) => (event.latitude === null ? null : [east(event.longitude), north(event.latitude)]);
  const frame = (bubbles, width, height) => {
    const [[left, right], [bottom, top]] = [bulk(bubbles, "x"), bulk(bubbles, "y")];
    const metres = Math.max((right - left) / width, (top - bottom) / height, 20) * 1.2;
    const around = (middle, pixels) => [middle - (pixels * metres) / 2, middle + (pixels * metres) / 2];
    return [around((left + right) / 2, width), around((bottom + top) / 2, height)];
  };
  const bare = { x_axis_type: null, y_axis_type: null, min_border: 0, background_fill_color: "#dde8ee" };
  const chart = new Chart(find("#map"), bare, locate, frame);
  const land = "#f7f4ec";
  for (const [rings, line_color] of [[data.atlas.patches, land], [data.atlas.outlines, "#cdc6b6"]]) {
    const source = new Bokeh.ColumnDataSource({
      data: { xs: rings.map(([xs]) => xs.map(east)), ys: rings.map(([, ys]) => ys.map(north)) },
    });
    const drawn = chart.plot.patches({ xs: field("xs"), ys: field("ys"), fill_color: land, line_color, line_width: 0.7, source });
    // Close up, these rough coasts would put harbours out at sea, so the towns' names stand alone.
    chart.plot.x_range.change.connect(() => {
      drawn.visible = chart.plot.x_range.end - chart.plot.x_range.start > 400e3;
      chart.plot.background_fill_color = drawn.visible ? bare.background_fill_color : land;
    });
  }
  chart.places = data.atlas.towns.map(([name, latitude, longitude]) => ({ name, x: east(longitude), y: north(latitude) }));
  chart.plot.x_range.change.connect(() => {
    const { x_range: x, y_range: y } = chart.plot;
    const km = (x.end - x.start) / Math.cosh((y.start + y.end) / 2 / EARTH_METRES) / 1000;
    const unplaced = data.events.filter((event) => event.latitude === null).length;
    find("#map .hint").textContent =
      (km < 5000 ? `About ${number(+km.toPrecision(2))} km across. ` : "") + (unplaced ? `${number(unplaced)} not located.` : "");
  });
  return [chart, chart.show(["x", "y"], choose)];
}
