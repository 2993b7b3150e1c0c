import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.PROMPTC_CHROMIUM || onPath.find(existsSync);
  if (!executablePath)
    throw new Error('There is no Chromium on PATH. Install it, or set PROMPTC_CHROMIUM to its path.');
  // Playwright's own flags already switch off Chromium's background traffic.
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
