// Switch between an explorer's frames, which were drawn when the book was built.
async function connect(explorer) {
  const packed = document.getElementById(explorer.dataset.reel).textContent;
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const unpacked = bytes.stream().pipeThrough(new DecompressionStream("gzip"));
  const [pieces, frames] = await new Response(unpacked).json();
  const inputs = [...explorer.querySelectorAll("[data-labels]")];
  const labels = inputs.map((input) => JSON.parse(input.dataset.labels));

  function show() {
    let index = 0;
    inputs.forEach((input, i) => {
      index = index * labels[i].length + Number(input.value);
      if (input.type !== "range") return;
      input.setAttribute("aria-valuetext", labels[i][input.value]);
      input.nextElementSibling.textContent = labels[i][input.value];
    });
    const [caption, ...drawing] = frames[index].map((piece) => pieces[piece]);
    explorer.querySelector(".frame").innerHTML = drawing.join("");
    explorer.querySelector(".lessons-caption").innerHTML = caption;
  }

  explorer.addEventListener("input", show);
  show();
  for (const input of inputs) input.disabled = false;
}

// The box around some SVG elements, with room for a marker on the edge of the axes.
function around(elements) {
  const boxes = elements.map((element) => element.getBBox()).filter((b) => b.width || b.height);
  const x = Math.min(...boxes.map((b) => b.x)) - 3;
  const y = Math.min(...boxes.map((b) => b.y)) - 4;
  const width = Math.max(...boxes.map((b) => b.x + b.width)) + 3 - x;
  return { x, y, width, height: Math.max(...boxes.map((b) => b.y + b.height)) + 3 - y };
}

// For a narrow screen: a window on to each panel and each legend entry, free to wrap.
function split(picture) {
  const layers = [...picture.querySelectorAll(".background, .frame")];
  const parts = (parent, kinds) =>
    [...parent.children].filter((child) => new RegExp(`-(${kinds})_\\d+$`).test(child.id));
  const figure = layers[0].querySelector("g");
  const panels = parts(figure, "axes").map((axes) =>
    around([axes.querySelector("g"), ...parts(axes, "matplotlib.axis|text|legend")].filter(Boolean)),
  );
  const entries = parts(figure, "legend")
    .flatMap((legend) => parts(legend, "text"))
    .map((text) => around([text.previousElementSibling, text]));
  const notes = parts(figure, "text").map((text) => around([text]));
  if (!panels.length || !panels.every((box) => box.width > 0)) return;

  const crops = (boxes, shown) => boxes.map(({ x, y, width, height }) => {
    const uses = shown.map((layer) => `<use href="#${layer.id}"/>`).join("");
    return `<svg viewBox="${x} ${y} ${width} ${height}" style="--width:${width}">${uses}</svg>`;
  }).join("");
  const row = Math.max(...panels.map((box) => box.width)) * (panels.length > 2 ? 2 : 1);
  picture.insertAdjacentHTML(
    "beforeend",
    `<div class="panels" aria-hidden="true" style="--row:${row}">${crops(panels, layers)}</div>
     <div class="key" aria-hidden="true">${crops([...notes, ...entries], [layers[0]])}</div>`,
  );
}

document.querySelectorAll(".picture").forEach(split);
for (const explorer of document.querySelectorAll(".lessons-explorer")) {
  connect(explorer).catch((error) => {
    explorer.querySelector(".lessons-caption").append(` The sliders cannot start: ${error}`);
  });
}
