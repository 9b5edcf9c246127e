// A stand-in for a game's page. The test changes `game` and reads what it records.
import { createPlayerConsole, mountConsolePanel } from './built/console/src/index.js';

const game = (window.game = { token: undefined, target: undefined, calls: [], keys: [] });
addEventListener('keydown', (event) => game.keys.push(event.key));

game.mount = (url, { approve, ...options } = {}) => {
  game.panel?.destroy();
  game.client = createPlayerConsole({
    url,
    credential: () => game.token,
    target: () => game.target,
    pricePerMTok: 3,
    pollMs: 250,
    fetch(address, init) {
      game.calls.push(address.split('/').pop());
      return fetch(address, init);
    },
  });
  const actions = approve && { resolveApproval: game.client.resolveApproval };
  game.panel = mountConsolePanel({ console: game.client, mount: document.querySelector('#hud'), actions, ...options });
};

// Resolves once another client has polled three times, by when the panel's would have too.
game.idle = (url) =>
  new Promise((resolve) => {
    let heard = 0;
    const stop = createPlayerConsole({ url, credential: () => game.token, pollMs: 250 }).subscribe(() => ++heard > 3 && resolve(stop()));
  });

// Something bright and busy, to judge the panel against.
const pen = document.querySelector('canvas').getContext('2d');
for (let x = 0; x < 32; x++) {
  for (let y = 0; y < 23; y++) {
    const height = Math.sin(x / 3.1) + Math.cos(y / 2.3) + Math.sin((x + y) / 4.7);
    const [hue, light] = height < -1 ? [203, 58] : height < -0.6 ? [46, 74] : height < 1.5 ? [104, 56] : [132, 38];
    pen.fillStyle = `hsl(${hue} 48% ${light + ((x + y) % 2) * 2}%)`;
    pen.fillRect(x * 40, y * 40, 40, 40);
    if (height < -0.6 || (x * 7 + y * y * 3) % 41 !== 0) continue;
    pen.fillStyle = x + y < 24 ? '#d8402f' : '#2a56c6';
    pen.beginPath();
    pen.arc(x * 40 + 20, y * 40 + 20, 13, 0, 2 * Math.PI);
    pen.fill();
  }
}
