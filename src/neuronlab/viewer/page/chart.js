/** Plotly figures. The library is large, so it loads only once the page is usable. */

let loading;

export function loadPlotly() {
  loading ??= new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: "plotly.min.js" });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return loading;
}

export async function drawChart(element, { data, layout }) {
  const plotly = await loadPlotly();
  const { color, fontFamily } = getComputedStyle(document.body);
  const themed = { ...structuredClone(layout), font: { color, family: fontFamily } };
  return plotly.react(element, data, themed, { displayModeBar: false, responsive: true });
}
