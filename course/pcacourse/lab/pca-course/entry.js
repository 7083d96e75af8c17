// JupyterLab loads an extension as a module-federation container. This is the least such container,
// written out so that the course needs no JavaScript build.

{
  const plugin = new URL("plugin.js", document.currentScript.src);
  (window._JUPYTERLAB ??= {})["pca-course"] = {
    init() {},
    async get() {
      const module = await import(plugin);
      return () => ({ __esModule: true, default: module.default });
    },
  };
}
