import { type RefCallback, useCallback } from 'react';
import { useStore } from '../store.ts';

/** While the run is paused an element grows but does not shrink, so that the charts below keep still under a dragged cursor. */
export function useSteadyHeight(): RefCallback<HTMLElement> {
  const isPlaying = useStore(({ status }) => status?.playing);
  return useCallback(
    (element) => {
      if (!element || isPlaying) return undefined;
      const release = (): void => void (element.style.minHeight = '');
      const observer = new ResizeObserver(
        () => (element.style.minHeight = `${element.getBoundingClientRect().height}px`),
      );
      observer.observe(element);
      addEventListener('resize', release);
      return () => {
        removeEventListener('resize', release);
        observer.disconnect();
        release();
      };
    },
    [isPlaying],
  );
}
