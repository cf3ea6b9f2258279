"use strict";
const charts = [...document.querySelectorAll(".chart")];
const PAPER_WIDTH = 680; // what A4 and Letter both leave between the margins
let onPaper = location.hash === "#print";
let opened = [];

function draw() {
  for (const chart of charts) {
    const { data, layout } = JSON.parse(chart.nextElementSibling.textContent);
    layout.width = onPaper ? PAPER_WIDTH : Math.max(chart.clientWidth, 520);
    Plotly.newPlot(chart, data, layout, { displayModeBar: false });
  }
}

function unfold() {
  opened.push(...document.querySelectorAll("details:not([open])"));
  for (const part of opened) part.open = true;
}

addEventListener("beforeprint", () => {
  unfold();
  if (!onPaper) {
    onPaper = true;
    draw();
  }
});
addEventListener("afterprint", () => {
  for (const part of opened.splice(0)) part.open = false;
  onPaper = false;
  draw();
});

let width = innerWidth;
let waiting;
addEventListener("resize", () => {
  if (onPaper || innerWidth === width) return;
  width = innerWidth;
  clearTimeout(waiting);
  waiting = setTimeout(draw, 150);
});

if (onPaper) unfold();
draw();
