// Records when inputs arrive and when the watched output has been repainted.
window.stopwatch = {root: null, inputs: [], paints: [], pending: 0};
(() => {
  const watch = window.stopwatch;
  let requested = false;
  const changed = () => {
    if (requested) return;
    requested = true;
    watch.pending++;
    requestAnimationFrame(() => {
      requested = false;
      const {port1, port2} = new MessageChannel(); // delivered once the frame has been painted
      port1.onmessage = () => { watch.paints.push(performance.now()); watch.pending--; };
      port2.postMessage(0);
    });
  };
  const observer = new MutationObserver(records => {
    const elements = records.map(r => r.target instanceof Element ? r.target : r.target.parentElement);
    if (elements.some(element => element && !element.closest(".widget-slider"))) changed();
  });
  const drawImage = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (...values) {
    if (watch.root?.contains(this.canvas)) changed();
    return drawImage.apply(this, values);
  };
  for (const kind of ["keydown", "mousemove"])
    addEventListener(kind, event => watch.inputs.push(event.timeStamp), true);

  watch.start = root => {
    Object.assign(watch, {root, inputs: [], paints: []});
    observer.disconnect();
    observer.observe(root, {subtree: true, childList: true, characterData: true, attributeFilter: ["d"]});
  };
  // Waits for a change and then for quiet, and hands over what was recorded.
  watch.read = async () => {
    const began = performance.now(), kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    do {
      await new Promise(done => setTimeout(done, 100));
      if (performance.now() - began > 20000) throw new Error("the picture never changed");
    } while (watch.pending || kernel.status !== "idle" || !(performance.now() - watch.paints.at(-1) > 100));
    return {inputs: watch.inputs.splice(0), paints: watch.paints.splice(0)};
  };
})();
