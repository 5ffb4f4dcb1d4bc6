// What the timeline and the map share: one bubble for each listed event, drawn by BokehJS.
const KIND_COLOURS = { event: colour("accent"), topic: colour("blue"), album: colour("green"), minor: colour("grey") };
const field = (name) => ({ field: name });
const columns = (rows, names) => Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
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
      button("Fit", "Fit the view to the events", () => this.fit()),
    );
    plot.x_range.change.connect(() => this.relabelSoon());
    plot.properties.inner_width.change.connect(() => this.fit());
    this.fit();
    const view = await Bokeh.Plotting.show(plot, this.section.querySelector(".plot"));
    // Bokeh would take every touch. An upward swipe must scroll the page, and only a sideways one move the chart.
    view.canvas_view.events_el.style.touchAction = "pan-y pinch-zoom";
  }

  // The best events are drawn last, so that they lie on top.
  list(events) {
    const smallest = events.filter(({ kind }) => kind === "event").length > 100 ? 3 : 7;
    this.bubbles = events.toSorted((a, b) => b.rank - a.rank).flatMap((event) => {
      const [x, y] = this.locate(event) ?? [];
      const main = event.kind === "event";
      return x === undefined ? [] : {
        event, x, y, name: event.name, colour: KIND_COLOURS[event.kind], alpha: main ? 0.75 : 0.35,
        size: (main ? smallest : 4) + (main ? 24 - smallest : 10) * Math.sqrt(event.documents / largest),
        about: `${days.format(event.start)}, ${counted(event.documents, "document")}`,
      };
    });
    this.marks.data = columns(this.bubbles, this.marks.columns());
    this.mark(this.chosen);
    this.fit();
  }

  mark(event) {
    this.chosen = event;
    this.marked?.(event);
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

  // Labels in order of importance, each where it covers no earlier label and none of the best events.
  relabel() {
    const [width, height] = this.pixels();
    const { x_range: x, y_range: y } = this.plot;
    const pen = (this.pen ??= document.createElement("canvas").getContext("2d"));
    pen.font = `11px ${colour("sans")}`;
    const onScreen = (marks) => marks
      .map((mark) => ({ ...mark, across: ((mark.x - x.start) / (x.end - x.start)) * width, up: ((mark.y - y.start) / (y.end - y.start)) * height }))
      .filter(({ across, up }) => 0 < across && across < width && 7 < up && up < height - 7);
    const visible = onScreen(this.bubbles).reverse();
    const events = visible.filter((bubble) => bubble.event.kind === "event");
    const best = (events.length ? events : visible).slice(0, 60);
    const taken = best.slice(0, 20).map(({ across, up, size }) => ({ left: across - size / 2, right: across + size / 2, up, half: size / 2 - 2 }));
    const placed = [];
    const place = (mark, text, ink, obstacles = taken) => {
      const length = pen.measureText(text).width;
      const gap = mark.size ? mark.size / 2 + 5 : 0;
      for (const side of gap ? [1, -1] : [0]) {
        const left = mark.across + side * gap + ((side - 1) * length) / 2;
        const box = { left: left - 3, right: left + length + 3, up: mark.up, half: 7 };
        const clash = obstacles.some((b) => b.left < box.right && box.left < b.right && Math.abs(b.up - box.up) < b.half + box.half);
        if (clash || left < 0 || left + length > width) continue;
        taken.push(box);
        placed.push({ ...mark, text, offset: side * gap, align: ["right", "center", "left"][side + 1], colour: ink });
        return;
      }
    };
    for (const bubble of visible.filter(({ event }) => event === this.chosen)) place(bubble, this.caption(bubble.event), colour("ink"), []);
    for (const bubble of best) {
      const text = this.caption(bubble.event);
      const repeated = placed.some((label) => label.event === bubble.event || (this.places.length && label.text === text));
      if (!repeated && placed.length < width / 55) place(bubble, text, colour("ink"));
    }
    for (const town of onScreen(this.places)) {
      if (placed.length < width / 35 && !placed.some(({ text }) => text === town.name)) place(town, town.name, colour("muted"));
    }
    this.labels.data = columns(placed, this.labels.columns());
  }

  caption(event) {
    return clipped(event.name, 30);
  }
}

// The range of the events, or of all bubbles where events are few.
function bulk(bubbles, axis) {
  const events = bubbles.filter(({ event }) => event.kind === "event").map((bubble) => bubble[axis]);
  return events.length >= 10 ? withoutStrays(events) : extent([...withoutStrays(bubbles.map((b) => b[axis])), ...events]);
}
