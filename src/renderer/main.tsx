import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './theme/theme.css';
import './theme/base.css';
import './ui/controls.css';
import './ui/surfaces.css';
import './shell/shell.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app.tsx';
import { startUp } from './shell/start-up.ts';
import { attempt } from './ui/toast.ts';

createRoot(document.getElementById('root')!).render(<App />);
void attempt(startUp);
