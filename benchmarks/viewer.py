"""The lab in Chromium, with a warm server."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
import polars as pl
from playwright.sync_api import sync_playwright

from .timing import duration, noisy_plane, table, timed

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
USABLE = """new MutationObserver(() => {
  if (document.querySelector("#rows tr")) window.usable ??= performance.now();
}).observe(document, { childList: true, subtree: true });"""
PLAY = """async () => {
  const frame = () => new Promise(requestAnimationFrame), play = document.getElementById("play");
  const began = performance.now(), gaps = [];
  document.getElementById("run").click();
  while (!document.querySelector("#weight_table td")) await frame();
  await new Promise((painted) => setTimeout(painted));
  const first = performance.now() - began;
  let last = await frame();
  while (play.disabled || play.ariaLabel === "Pause") {
    const now = await frame();
    gaps.push(now - last);
    last = now;
  }
  return [first, gaps];
}"""


@contextmanager
def served(*arguments):
    command = [sys.executable, "-m", "neuronlab", "view", "--no-browser", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(
                base_url=url, trust_env=False, timeout=120, headers={"X-Visitor": "b" * 16}
            ) as client:
                for rule in ("perceptron", "competitive", "backprop"):
                    client.post("api/run", json={"link": {"data": "xor", "rule": rule}})
                yield url, client, server.pid
        finally:
            server.terminate()


def played(page, name):
    page.wait_for_function("window.Plotly")
    runs = [page.evaluate(PLAY) for _ in range(3)]
    gaps = [gap for _, own in runs for gap in own] or [16.7]
    return [
        [
            f"{name}: Run to the first frame",
            "100 ms",
            duration(statistics.median(r[0] for r in runs) / 1000),
        ],
        [
            f"{name}: frames a second; longest pause",
            "60",
            f"{1000 / statistics.mean(gaps):.0f}; {duration(max(gaps) / 1000)}",
        ],
    ]


def brought(page, path):
    page.set_input_files("#choose_file_input", path)
    page.locator("#reading", has_text=path.name).wait_for()


def requests(client):
    run = {"data": "oblique", "rule": "adaline", "learning_rate": "0.005", "seed": "1"}
    bench = dict.fromkeys(("x1", "x2", "w1", "w2", "threshold", "step", "expected", "frozen"), "1")
    more = {
        "at_epoch": "300",
        "at_step": "0",
        "figure": "landscape",
        "seeds": "100",
        "formula": "a xor b",
        "gate": "and",
    }
    for route in (
        "data",
        "run",
        "steps",
        "figure",
        "sweep",
        "model",
        "trace",
        "report",
        "workbench",
        "gates",
        "filter",
    ):
        links = (
            {}
            if route == "filter"
            else run | bench | more | {"seed": str(seed if route == "run" else 1)}
            for seed in range(5)
        )
        times = [
            timed(
                lambda link=link, route=route: client.post(
                    f"api/{route}", json={"link": link}
                ).raise_for_status()
            )
            for link in links
        ]
        yield f"`{route}` {duration(statistics.median(times))}"


def run(options):
    with (
        served() as (url, client, _),
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_context(
            bypass_csp=True, locale="en-GB", viewport={"width": 1366, "height": 800}
        ).new_page()
        page.add_init_script(USABLE)
        page.goto(url)
        lines = [
            [
                "Opening to usable",
                "1 s",
                duration(page.wait_for_function("window.usable").json_value() / 1000),
            ]
        ]
        lines += played(page, "`oblique`")
        for rows, columns, epochs in ((2000, 2, 300), (100_000, 10, 20)):
            (X, t), path = noisy_plane(rows, columns, options.seed), Path(folder) / f"{rows}.csv"
            pl.DataFrame(X.round(3)).with_columns(label=(t > 0).astype(int)).write_csv(path)
            lines.append(
                [
                    f"{rows:,} x {columns}: upload and reading",
                    "",
                    duration(timed(partial(brought, page, path))),
                ]
            )
            page.click("#close")
            page.goto(
                page.evaluate("location.href")
                + f"&rule=adaline&learning_rate=0.001&max_epochs={epochs}"
            )
            lines += played(page, f"{rows:,} x {columns}")
        in_page = table(["In the page", "Target", "Measured"], lines)
        return f"{in_page}\n\nRequests, on `oblique`: {', '.join(requests(client))}."
