import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './theme/theme.css';
import './theme/base.css';
import './ui/controls.css';
import './ui/surfaces.css';
import './shell/shell.css';
import { createRoot } from 'react-dom/client';
import { workbench } from './hooks/workbench.ts';
import { listenForKeys } from './keyboard/keyboard.ts';
import { startUp } from './model/start-up.ts';
import { App } from './shell/app.tsx';
import { showPanelsForFiles } from './shell/panels.ts';
import { attempt } from './ui/index.ts';

createRoot(document.getElementById('root')!).render(<App />);
listenForKeys();
showPanelsForFiles();
// The files that the draft names may have been edited in another program.
addEventListener('focus', () => {
  workbench.draft.recheck();
  void attempt(() => workbench.files.refresh());
});
void attempt(() => startUp(workbench));
