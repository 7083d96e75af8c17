// Pictures are stored on white paper, which is legible anywhere. A dark theme turns them over on
// screen only.

// `turned` moves a pixel's three channels alike, so that hues stay, white becomes the theme's #111
// and black becomes white. That would bleach red and green, so a pixel is made lighter only as far
// as it is `grey`: as far as its channels agree.
export const DARK_FILTER = `
  <svg width="0" height="0" aria-hidden="true" style="position:absolute">
    <filter id="pcalib-dark" color-interpolation-filters="sRGB" x="0" y="0" width="1" height="1">
      <feColorMatrix in="SourceGraphic" result="turned" values="
         0.338 -0.662 -0.662 0 1.05
        -0.662  0.338 -0.662 0 1.05
        -0.662 -0.662  0.338 0 1.05
         0      0      0     1 0" />
      <feBlend in="SourceGraphic" in2="turned" mode="darken" result="darkened" />
      <feColorMatrix in="SourceGraphic" values="0 1 0 0 0  0 0 1 0 0  1 0 0 0 0  0 0 0 1 0" />
      <feBlend in2="SourceGraphic" mode="difference" />
      <feColorMatrix result="grey" values="0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  -0.7 -0.7 -0.7 0 1" />
      <feComposite in="turned" in2="grey" operator="in" />
      <feComposite in2="darkened" operator="over" />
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
