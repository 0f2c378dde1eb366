/**
 * Releases up to 0.3.0 copied each bundled library into the revision, so these digests are part of revision ids that
 * people have approved and pinned. They stand for the name, whichever copy the extension has. Never change one.
 */
export const bundledDigests: ReadonlyMap<string, string> = new Map([
  ['bundled:mammoth', 'deb07bf230d1cb3e190bc5adc6743f35c6531b6571d1e5469b24f452a7f0f4ab'],
  ['bundled:papaparse', 'b8e870c5d2b29772f10c9fa9a693c8b896aac8540ed6701e3cc6304c683febdb'],
  ['bundled:pdfjs-worker', 'feabdf309770ed24bba31a5467836cdc8cf639c705af27d52b585b041bb8527b'],
  ['bundled:pdfjs', '5b5799e6f8c680663207ac5b42ee14eed2a406fa7af48f50c154f0c0b1566946'],
  ['bundled:prettier-babel', '8dc5cfb345b25c19e2212b4aece09079d1f6c8476e2dce61f461dc921ad2a32c'],
  ['bundled:prettier-estree', '8fea4f0f865c909fc703cbf4b1398205c4ad729b092437311d90932fbfd790c5'],
  ['bundled:prettier', 'd78cb4384cdce135216468b6bfdba1d6f123e44118faf97494585dc164179997'],
  ['bundled:readability', '34dcab3d0832d0019f02990eed6b6124e029e8c32b9f0c6f2550544ff8dff174'],
  ['bundled:turndown-gfm', 'cf744cc1b7580f06d64ce236a4ff2630a53d389eccf2133a09d71ca443511912'],
  ['bundled:turndown', 'f46330e27d6009ecc3b001237e735cf58293772d2a465436a61de6f536b59a81'],
  ['bundled:xlsx', 'c9506197caf809a075b6dee1da0d36fb19da7158ffe8a88e7b0c96c5d8623c99'],
]);
