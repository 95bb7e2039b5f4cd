import { connect } from '../data/api';
import { SessionGate } from '../session/session';
import { takeToken } from '../session/token';
import { mount } from '../shell/mount';
import { PortalLayout } from './layout';
import { ExpiredLink, MissingLink } from './no-access';
import './portal.css';

// So that a page which embeds the portal can make it match its own theme.
document.documentElement.dataset.theme = new URLSearchParams(location.search).get('theme') ?? 'system';
// Kept for this tab alone, so that links to two accounts never mix.
const token = takeToken('sessionStorage', 'waybill.portal');
if (token) connect(token);

mount(
  '/portal',
  token ? (
    <SessionGate ended={<ExpiredLink />}>
      <PortalLayout />
    </SessionGate>
  ) : (
    <MissingLink />
  ),
);
