// Loaded into an app ahead of its own code. It prints a line as each milestone is drawn, then quits the app.
const { app } = require('electron');

const { milestones, idleS } = JSON.parse(process.env.FURROW_PROBE);
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const cpuS = () => app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0);

const drawn = (selector) => `new Promise((resolve) => {
  const look = () => requestAnimationFrame(document.querySelector(${JSON.stringify(selector)}) ? resolve : look);
  look();
})`;

async function observe(contents) {
  for (const selector of milestones) {
    await contents.executeJavaScript(drawn(selector));
    console.log('drawn');
  }
  if (idleS) {
    await sleep(3);
    await contents.executeJavaScript('furrow.call("session.pause", {})');
    await sleep(5);
    const before = cpuS();
    await sleep(idleS);
    console.log(`idle ${(cpuS() - before) / idleS}`);
  }
  app.quit();
}

app.once('web-contents-created', (_event, contents) => contents.once('dom-ready', () => void observe(contents)));
