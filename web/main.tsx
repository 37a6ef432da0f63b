import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { begin } from './opening.ts';
import './styles.css';

begin();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
