import { findOrInstallBrowser } from '../../../src/cli/browser/find-browser.ts';

export default function setup({ provide }) {
  provide('executablePath', findOrInstallBrowser());
}
