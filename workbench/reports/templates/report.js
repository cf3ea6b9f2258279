"use strict";
const charts = [...document.querySelectorAll(".chart")];
const PAPER_WIDTH = 850; // at the printed zoom, what A4 and Letter both leave between the margins
let onPaper = location.hash === "#print";
const opened = [];
const appendix = document.querySelector(".appendix");
const afterAppendix = appendix?.nextElementSibling;

const figureOf = (chart) => JSON.parse(chart.nextElementSibling.textContent);

// The library is large, so it is run only once a chart is to be drawn.
function runLibrary() {
  const script = document.createElement("script");
  script.textContent = document.getElementById("chart-library").textContent;
  document.head.append(script);
}

function plot(chart) {
  if (!window.Plotly) runLibrary();
  const { data, layout } = figureOf(chart);
  layout.width = onPaper ? PAPER_WIDTH : Math.max(chart.clientWidth, 520);
  Plotly.newPlot(chart, data, layout, { displayModeBar: false });
  inSight.unobserve(chart);
}

const inSight = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) if (isIntersecting) plot(target);
});

// In a frame, such as the app's preview, drawing every chart at once would hold up the page around it.
function draw() {
  for (const chart of charts) {
    if (onPaper || window === top) plot(chart);
    else {
      chart.style.minHeight = `${figureOf(chart).layout.height}px`;
      inSight.observe(chart);
    }
  }
}

function unfold() {
  opened.push(...document.querySelectorAll("details:not([open])"));
  for (const part of opened) part.open = true;
  if (appendix) appendix.parentNode.append(appendix);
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
  afterAppendix?.before(appendix);
  onPaper = false;
  draw();
});

// In the app's preview, a link to a fragment would lead to the app's own address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  });
}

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
