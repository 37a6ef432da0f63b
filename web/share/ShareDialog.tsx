import { Code, Copy, Download, FileText, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { download, fileName } from '../actions.ts';
import { engine } from '../engine.ts';
import { clockTime, grouped } from '../format.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { BASE } from './base.ts';
import { CopyButton } from './CopyButton.tsx';
import { useShared } from './useShared.ts';

const IS_LOCAL = /^\w+:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(BASE);
const GITHUB_LIMIT = 65_536;
const CHAT_LIMIT = 2000;

const embedCode = (url: string): string =>
  `<iframe src="${url.replace('#', '?embed#')}" title="kubesim" width="100%" height="720" style="border: 0" loading="lazy"></iframe>`;

/** Pauses the run on a whole second, and gives that moment once it is on show. A link made sooner would be replaced at once. */
function useSettledTime(): number | undefined {
  const [wanted, setWanted] = useState(Infinity);
  useEffect(() => void engine.settle().then((result) => setWanted(result.error === undefined ? result.value : 0)), []);
  return useStore(({ status }) =>
    status && !status.playing && !status.isBehind && (status.cursor >= wanted || status.stopped)
      ? status.time
      : undefined,
  );
}

export default function ShareDialog() {
  const [startsHere, setStartsHere] = useState(false);
  const [keepsSecrets, setKeepsSecrets] = useState(false);
  const [anonymizes, setAnonymizes] = useState(false);
  const hasDump = useStore(({ work }) => work?.scenario.dump !== undefined);
  const [uncopied, setUncopied] = useState<string>();
  const now = useSettledTime();
  const { forms, secrets, progress, reasons, warnings, failure } = useShared(now, {
    base: BASE,
    time: startsHere ? (now ?? 0) : 0,
    keepsSecrets,
    anonymizes,
  });
  const { url = '', outcome, markdown = '', file = '', check } = forms ?? {};
  const isRefused = secrets === 'refused' && !keepsSecrets;
  const isTooLarge = forms !== undefined && !url;
  const work = `${anonymizes ? 'Replacing names' : 'Looking for Secrets'}… ${Math.floor(progress * 100)}%`;
  const placeholder = secrets === 'checking' ? work : 'Making the link…';
  return (
    <Dialog title="Share this run">
      <p>
        The link holds the whole scenario, with everything that you did, and replays it exactly. No server stores it.
      </p>
      <div className="flex gap-2">
        <input
          readOnly
          aria-label="Link"
          placeholder={isRefused || isTooLarge || failure ? 'No link is made' : placeholder}
          className="field h-9 min-w-0 flex-1 font-mono text-xs"
          value={url}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton look="primary" className="h-9 px-3" icon={<Copy />} text={url} onRefusal={setUncopied}>
          Copy link
        </CopyButton>
      </div>
      <Option isOn={startsHere} set={setStartsHere}>
        Start at {clockTime(now ?? 0)}, the moment on screen
      </Option>
      {hasDump && (
        <Option isOn={anonymizes} set={setAnonymizes}>
          Replace the dump’s names, addresses, env values and ConfigMap data.{' '}
          {!anonymizes && <span className="text-warn">As it is, anyone with the link or the file can read them.</span>}
        </Option>
      )}
      {[...warnings, ...(failure ? [failure] : [])].map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      {isTooLarge && <Warning>This dump is too large for a link. Send the file instead.</Warning>}
      {isRefused && (
        <div role="alert" className="grid gap-1">
          <Warning>A value of a Secret may be left in the link. Change the scenario, or keep the values.</Warning>
          <ul className="list-disc pl-10 wrap-anywhere">
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </div>
      )}
      {secrets !== undefined && secrets !== 'none' && (
        <Option isOn={keepsSecrets} set={setKeepsSecrets}>
          Keep the values of Secrets. {keepsSecrets && 'Anyone with the link can read them.'}
          {!keepsSecrets && secrets === 'blanked' && 'They are blanked now.'}
        </Option>
      )}
      {IS_LOCAL && !isRefused && !isTooLarge && (
        <Warning>
          This link points at localhost, so it opens only where kubesim runs at that address. Others can use the file,
          or give the link to “kubesim run”.
        </Warning>
      )}
      {url.length > CHAT_LIMIT && (
        <Warning>
          At {grouped(url.length)} characters this link is{' '}
          {url.length > GITHUB_LIMIT
            ? 'too long for a GitHub comment (65,536)'
            : 'longer than many chats allow (2,000 to 4,000)'}
          . Send the file instead.
        </Warning>
      )}
      <div className="flex flex-wrap gap-2 border-t pt-3">
        <CopyButton
          icon={<FileText />}
          title="A report for a bug thread: the link, the manifests, the steps and their output"
          text={markdown}
          onRefusal={setUncopied}
        >
          Copy as Markdown
        </CopyButton>
        <CopyButton
          icon={<Code />}
          title="An iframe for a blog or slides"
          text={url && embedCode(url)}
          onRefusal={setUncopied}
        >
          Copy embed code
        </CopyButton>
        <Button
          disabled={!file}
          onClick={() => download(fileName('yaml', anonymizes ? '' : undefined), 'application/yaml', file)}
        >
          <Download /> Download the file
        </Button>
      </div>
      {uncopied !== undefined && [url, markdown, embedCode(url)].includes(uncopied) && (
        <label className="grid gap-1">
          The browser did not allow copying. Copy it from here:
          <textarea
            readOnly
            className="field h-24 font-mono text-xs"
            value={uncopied}
            onFocus={({ target }) => target.select()}
          />
        </label>
      )}
      {outcome && (
        <p className="text-xs text-muted">
          Outcome up to {clockTime(outcome.time)}:{' '}
          <output aria-label="Digest" className="font-mono text-ink">
            {outcome.digest}
          </output>
          . <code>{check}</code> prints the same digest.
        </p>
      )}
    </Dialog>
  );
}

function Option({ isOn, set, children }: { isOn: boolean; set: (isOn: boolean) => void; children: ReactNode }) {
  return (
    <label className="flex cursor-pointer items-center gap-2">
      <input type="checkbox" checked={isOn} onChange={({ target }) => set(target.checked)} />
      <span>{children}</span>
    </label>
  );
}

function Warning({ children }: { children: ReactNode }) {
  return (
    <p className="flex gap-2 text-warn">
      <TriangleAlert className="mt-0.5 size-4 shrink-0" />
      <span>{children}</span>
    </p>
  );
}
