/** The points and the boundary, on a canvas. */

import { number, t } from "./words.js";

const COLOURS = ["#2b7bd6", "#e07b00", "#12996b", "#c2479b", "#8465d6", "#a08300"];
const MARGIN = 36;

function extent(values) {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const room = (high - low || 1) * 0.15;
  return [low - room, high + room];
}

/** The part of a polygon where w1 x + w2 y + b is positive. */
function clip(polygon, [w1, w2, b]) {
  return polygon.flatMap((p, i) => {
    const q = polygon[(i + 1) % polygon.length];
    const [a, c] = [p, q].map(([x, y]) => w1 * x + w2 * y + b);
    const crossing = p.map((v, k) => v + ((q[k] - v) * a) / (a - c));
    return [...(a > 0 ? [p] : []), ...(a > 0 !== c > 0 ? [crossing] : [])];
  });
}

export function drawPlane(canvas, data, layer) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const ink = getComputedStyle(canvas).color;
  const points = data.points.map((p, i) => [p[0], data.classes ? (p[1] ?? 0) : data.values[i]]);
  const [[x0, x1], [y0, y1]] = [0, 1].map((k) => extent(points.map((p) => p[k])));
  const at = ([x, y]) => [
    MARGIN + ((x - x0) / (x1 - x0)) * (width - MARGIN),
    ((y1 - y) / (y1 - y0)) * (height - MARGIN),
  ];
  const trace = (path) => {
    pen.beginPath();
    for (const point of path) pen.lineTo(...at(point));
  };
  pen.font = "12px system-ui";
  pen.fillStyle = pen.strokeStyle = ink;
  for (const share of [0.115, 0.5, 0.885]) {
    const [x, y] = [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
    pen.fillText(number(x, 2), at([x, y0])[0] - 6, height - 18);
    pen.fillText(number(y, 2), 4, at([x0, y])[1] + 4);
  }
  pen.rect(MARGIN, 0, width, height - MARGIN);
  pen.clip();
  const drawable = layer && data.inputs.length === (data.classes ? 2 : 1);
  if (drawable && !data.classes) {
    trace([x0, x1].map((x) => [x, layer[0][0] * x + layer[0][1]]));
    pen.stroke();
  } else if (drawable && layer.every(([w1, w2]) => !w1 && !w2)) {
    pen.fillText(t("no_boundary"), MARGIN + 8, 16);
  } else if (drawable) {
    const neurons = layer.length === 1 ? [[0, 0, 0], layer[0]] : layer;
    const box = [[2 * x0 - x1, 2 * y0 - y1], [2 * x1 - x0, 2 * y0 - y1], [2 * x1 - x0, 2 * y1 - y0], [2 * x0 - x1, 2 * y1 - y0]];
    neurons.forEach((own, k) => {
      const rivals = neurons.filter((other) => other !== own);
      trace(rivals.map((other) => own.map((w, j) => w - other[j])).reduce(clip, box));
      pen.closePath();
      pen.fillStyle = `${COLOURS[k % COLOURS.length]}26`;
      pen.fill();
      pen.stroke();
    });
  }
  points.forEach((point, i) => {
    const [[x, y], k] = [at(point), data.classes ? data.values[i] : 0];
    pen.beginPath();
    if (k % 2) pen.rect(x - 5, y - 5, 10, 10);
    else pen.arc(x, y, 5.5, 0, 2 * Math.PI);
    pen.fillStyle = COLOURS[k % COLOURS.length];
    pen.fill();
  });
}
