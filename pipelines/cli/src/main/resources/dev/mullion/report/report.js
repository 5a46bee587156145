// Builds the report from the page's JSON. Text enters the document only through append() and
// uPlot's labels, neither of which reads it as HTML.
(() => {
  "use strict";

  // Okabe and Ito's colours, which stay distinct with colour blindness.
  const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
  const CHART_HEIGHT = 200;
  const LONG_CELL = 40;

  // In uPlot's form: from which step in milliseconds, the usual label, and what a new year, month,
  // day, hour, minute or second adds to it. Its own dates, such as 3/4/25, are ambiguous.
  const DATE = "\n{YYYY}-{MM}-{DD}";
  const TIME_TICKS = [
    [86400e3, "{YYYY}-{MM}-{DD}", null, null, null, null, null, null, 1],
    [60e3, "{HH}:{mm}", DATE, null, DATE, null, null, null, 1],
    [1e3, "{HH}:{mm}:{ss}", DATE, null, DATE, null, null, null, 1],
    [1, "{mm}:{ss}.{fff}", DATE, null, DATE, null, null, null, 1],
  ];

  const page = JSON.parse(document.getElementById("page").textContent);
  const clock = new Intl.DateTimeFormat("sv", {
    timeZone: page.zone, dateStyle: "short", timeStyle: "medium",
  });
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

  // A chart can be drawn only once its place has a width.
  const pendingCharts = [];

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children.flat().filter((child) => child !== null && child !== ""));
    return node;
  }

  const count = (number) => number.toLocaleString("en");
  const share = (part, all) => `${(all === 0 ? 0 : (100 * part) / all).toFixed(2)}%`;
  const section = (title, ...children) => element("section", "", element("h2", "", title), ...children);
  const remark = (text) => (text ? element("p", "quiet", text) : null);

  function table(className, columns, rows) {
    const head = element("tr", "", columns.map((name) => element("th", "", name)));
    const body = rows.map((cells) => element("tr", "", cells));
    return element("div", "scroll", element("table", `plain ${className}`, head, body));
  }

  function accountTable({ columns, lines }) {
    const isTrouble = (column, number) => number > 0 && ["late", "rejected"].includes(column);
    return table("counts", columns, lines.map((line) => [
      element("td", "", line.name),
      ...line.counts.map((number, i) =>
        element("td", isTrouble(columns[i + 1], number) ? "warning" : "", count(number))),
    ]));
  }

  function rowsTable({ columns, rows }) {
    const cell = (text) => element("td", text.length > LONG_CELL ? "long" : "", text);
    return table("rows", columns, rows.map((row) => row.map(cell)));
  }

  function drawChart(place, { keys, times }, lines) {
    const axis = { stroke: "#5d6877", grid: { stroke: "#eef0f3" }, ticks: { show: false } };
    const size = () => ({ width: place.clientWidth, height: CHART_HEIGHT });
    const chart = new uPlot({
      ...size(),
      ms: 1,
      tzDate: (time) => uPlot.tzDate(new Date(time), page.zone),
      axes: [
        { ...axis, space: 80, values: TIME_TICKS },
        { ...axis, values: (_, ticks) => ticks.map(compact.format) },
      ],
      series: [
        { label: "time", value: (_, time) => (time === null ? "" : clock.format(time)) },
        ...keys.map((label, i) => ({
          label,
          stroke: COLOURS[i],
          width: 1.5,
          spanGaps: true,
          // A line needs two points, so a key with few must show them.
          points: lines[i].filter((value) => value !== null).length < 40 ? { show: true } : {},
          value: (_, value) => (value === null ? "" : String(value)),
        })),
      ],
    }, [times, ...lines], place);
    addEventListener("resize", () => chart.setSize(size()));
  }

  function resultsSection({ step, charts, last }) {
    const places = charts.fields.map(({ field, lines }) => {
      const place = element("div", "", element("h3", "", field));
      pendingCharts.push(() => drawChart(place, charts, lines));
      return place;
    });
    const rows = element("details", "",
      element("summary", "", `The last ${last.rows.length} of ${count(last.total)} rows`),
      rowsTable(last));
    rows.open = places.length === 0;
    return section(step, remark(charts.caption), element("div", "columns", places),
      last.total === 0 ? remark(page.running ? "No final results yet." : "No results.") : rows);
  }

  function spreadSection({ source, lag, bars }) {
    const sum = (some) => some.reduce((total, bar) => total + bar.events, 0);
    const all = sum(bars);
    const past = bars.filter((bar) => bar.pastLag);
    const longest = Math.max(1, ...bars.map((bar) => bar.events));
    const cellsOf = ({ label, events, pastLag }) => {
      const bar = element("div", pastLag ? "bar past" : "bar");
      bar.style.width = events === 0 ? "0" : `max(2px, ${(100 * events) / longest}%)`;
      return [
        element("span", "", label),
        bar,
        element("span", "number", count(events)),
        element("span", "number quiet", share(events, all)),
      ];
    };
    return section(`How far out of order: ${source}`,
      remark(`${count(sum(past))} of ${count(all)} events (${share(sum(past), all)}) came more than `
        + "the lag behind. A window that is still open takes them even so."),
      element("div", "bars",
        bars.filter((bar) => !bar.pastLag).flatMap(cellsOf),
        element("div", "lag", `lag: ${lag}`),
        past.flatMap(cellsOf)));
  }

  function sampleSection(title, sample) {
    if (sample.total === 0) {
      return null;
    }
    return section(title, remark(`${sample.rows.length} of ${count(sample.total)}`), rowsTable(sample));
  }

  document.title = `${page.job} - Mullion report`;
  document.body.append(element("main", "",
    element("header", "",
      element("h1", "", page.job),
      element("span", `status ${page.status}`, page.status),
      element("span", "quiet", `written ${page.written}; times are in ${page.zone}`)),
    page.notes.map((note) => element("p", "note", note)),
    page.results.map(resultsSection),
    element("div", "columns",
      section("Every event", page.account.map(accountTable)),
      page.spreads.map(spreadSection)),
    sampleSection("Late rows", page.late),
    sampleSection("Rejected rows", page.rejected)));
  pendingCharts.forEach((draw) => draw());
})();
