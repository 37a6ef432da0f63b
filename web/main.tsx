import { createRoot } from 'react-dom/client';
import { engine, pullFrames } from './engine.ts';
import './styles.css';

const root = document.getElementById('root');
if (root) createRoot(root).render(<p>kubesim</p>);
await engine.open(await (await fetch('scenarios/welcome.yaml')).text(), 'welcome.yaml');
void pullFrames();
