// Bokeh's axis knows only UTC, so each time is moved to what the clocks of the report's zone showed.
const offsets = new Intl.DateTimeFormat("en", { timeZone: data.timezone, timeZoneName: "longOffset" });
function onTheClock(time) {
  const [, sign, hours = 0, rest = 0] = offsets.format(time).match(/GMT([+−-])(\d\d):(\d\d)/) ?? [];
  return time + (sign === "+" ? 1 : -1) * (hours * 3600e3 + rest * 60e3);
}

// Each event at its start, as high as its crowd.
function timelineChart(choose) {
  const people = (event) => Math.max(1, hasAuthors ? event.authors : event.documents);
  // Many events have one or two authors. A small fixed offset keeps them from hiding each other.
  const locate = (event) => [(event.clock ??= onTheClock(event.start)), Math.log10(people(event) + (((event.rank * 0.618) % 1) - 0.5) * 0.4)];
  const frame = (bubbles) => {
    const [first, last] = bulk(bubbles, "x");
    const [low, high] = extent(bubbles.map((bubble) => bubble.y));
    const margin = last > first ? Math.max((last - first) * 0.04, 3600e3) : 3 * 24 * 3600e3;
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
  if (narrow.matches) plot.xaxis.ticker = new Bokeh.DatetimeTicker({ desired_num_ticks: 3 });
  plot.xgrid.grid_line_color = colour("line");
  plot.ygrid.grid_line_color = null;
  find("#timeline .hint").textContent = `Height: ${hasAuthors ? "authors" : "documents"}. Zone: ${data.timezone}.`;
  return [chart, chart.show(["x"], choose)];
}
