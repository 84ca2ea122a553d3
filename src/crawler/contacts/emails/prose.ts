import { isFreeMailDomain } from '../../hosts.js';
import { hasKnownSuffix } from '../../site.js';
import { mailboxKindOf } from './address.js';
import { SPELLED_DOTS } from './spellings.js';

const ANNOUNCED =
  /(?:mail(?:to|adresse)?|courriel|correo|contact(?: us| me)?|kontakt)\W{0,3}:\W{0,3}$|\bwrite to $|mail(?: us| me)?(?: at| to)?\W{1,3}$|(?:mail|schreib)[^.]{0,30} (?:an|unter)\W{1,3}$/i;
const PROSE_WORD =
  /^(?:us|me|him|her|them|it|online|here|more|is|are|or|and|available|directly|address|list|account|look|see|in|up|out|over|live|sent|works?|found)$/i;
// A fediverse handle, the user part of a URL, a path, a command, or the tail of a masked address.
const NOT_A_START =
  /(?:@[^\w\s]?|\/\/(?:[\w.-]+:)?|(?:\/\/|www\.)\S*[/=]|\w\*+|[a-z][€$]|\\|\b(?:ssh|scp|sftp) (?:-\S+ )*)$/;
const OTHER_USE =
  /\b(?:jabber|xmpp|jid|mastodon|fediverse|sip|message-id|in-reply-to)(?:[ -]?(?:id|ad+ress?e?))?\W{0,3}:\W{0,3}$/i;
// "Thanks@all.It was good" lacks a space, and is not in Italy.
const NEW_SENTENCE = /^[a-z]+\.[A-Z][a-z]+ [a-z]/;
const NOT_AN_END = /^(?:@|_\w|\/[\w-]+\/|:[~/]|:\w[\w.-]*\/|\(\))/;

/** Something in the shape of an address, as it is written, with a little of the text on both sides. */
export interface Sighting {
  before: string;
  local: string;
  /** With the spaces around it. */
  sign: string;
  signKind: 'plain' | 'bracketed' | 'word';
  domain: string;
  after: string;
}

/** Tells "ann at acme dot com" from "sold at acme.com", and "ann @ acme.com" from "see you @ five. In time". */
export function isMeantAsAddress({ before, local, sign, signKind, domain, after }: Sighting): boolean {
  if (NOT_AN_END.test(after) || /^www\./i.test(domain)) return false;
  if (NOT_A_START.test(before) || OTHER_USE.test(before) || NEW_SENTENCE.test(domain + after)) return false;
  if (/(?:\w…|\W\.{3}|^\.{3})$/.test(before) && mailboxKindOf(local) === 'person') return false;
  const undotted = domain.replace(SPELLED_DOTS, '');
  if (/\w\. |\. [A-ZÀ-Þ]/.test(undotted)) return false;
  // "(AT)" and "(A)" after a town stand for Austria.
  if (signKind === 'bracketed') return !(/^ \(AT?\) $/.test(sign) && /^[A-Z]/.test(local) && /^[A-Z]/.test(domain));
  if (signKind === 'plain' && !`${sign}${undotted}`.includes(' ')) return true;

  if (after.startsWith('/') || PROSE_WORD.test(local) || /^www\./i.test(local) || /^\d\d?\./.test(domain)) return false;
  if (/^ at $/i.test(sign) && / (?:point|punt) |^(?:the|an?|this|that) /i.test(domain)) return false;
  const isShouted = sign.includes('AT') && !/[A-Z]{2}/.test(local + domain);
  if (undotted !== domain || isShouted || ANNOUNCED.test(before)) return true;
  if (/[A-Z]/.test(domain)) return false;
  const isFullName =
    /^(?:[a-z]+|[A-Z][a-z]+(?=\.[A-Z]))\.[A-Za-z-]{3,}$/.test(local) && !hasKnownSuffix(local.toLowerCase());
  if (isFullName || (isFreeMailDomain(domain) && mailboxKindOf(local) === 'person')) return true;
  if (/[A-Z]/.test(local)) return false;
  if (sign === ' at ') return /(?:^|[\n<])$/.test(before) && /^(?:$|[\n>])/.test(after);
  return mailboxKindOf(local) !== 'person' || (signKind === 'plain' && sign.endsWith(' '));
}
