// Pictures are stored on white paper, which is legible anywhere. A dark theme turns them over on
// screen only.

// Each channel moves by the same amount, so hues stay. White becomes the theme's #111, black nearly
// white, and the course's colours, which lie half way, hardly change.
export const DARK_FILTER = `
  <svg width="0" height="0" aria-hidden="true" style="position:absolute">
    <filter id="pcalib-dark" color-interpolation-filters="sRGB" x="0" y="0" width="1" height="1">
      <feColorMatrix values="
         0.356 -0.644 -0.644 0 0.998
        -0.644  0.356 -0.644 0 0.998
        -0.644 -0.644  0.356 0 0.998
         0      0      0     1 0" />
    </filter>
  </svg>`;

// A photograph, or a plot that is dark already, has no white corner and is left alone.
export function markPaper(picture) {
  const look = () => {
    const corner = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    corner.drawImage(picture, 0, 0);
    const isWhite = corner.getImageData(0, 0, 1, 1).data.every((channel) => channel >= 250);
    picture.classList.toggle("pcalib-paper", isWhite);
  };
  if (picture.complete) look();
  else picture.addEventListener("load", look);
}
