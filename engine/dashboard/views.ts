import type { Session } from './session.ts';
import * as charts from './views/charts.ts';
import * as cluster from './views/cluster.ts';
import * as comparing from './views/comparing.ts';
import * as editing from './views/editing.ts';
import * as insight from './views/insight.ts';
import * as sharing from './views/sharing.ts';

/** A view is a function of the session that gives one panel what it draws: plain data, and no more than fits a screen. */
const VIEWS = { ...charts, ...cluster, ...comparing, ...editing, ...insight, ...sharing };

export type ViewName = keyof typeof VIEWS;
export type ViewParams<Name extends ViewName> = Parameters<(typeof VIEWS)[Name]>[1];
export type ViewResult<Name extends ViewName> = ReturnType<(typeof VIEWS)[Name]>;

const views: { [Name in ViewName]: (session: Session, params: ViewParams<Name>) => ViewResult<Name> } = VIEWS;

export const render = <Name extends ViewName>(
  session: Session,
  name: Name,
  params: ViewParams<Name>,
): ViewResult<Name> => views[name](session, params);
