import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { listenToKeys } from './keys.ts';
import { begin } from './opening.ts';
import './styles.css';

begin();
listenToKeys();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
