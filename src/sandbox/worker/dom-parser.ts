import { DOMParser, XMLSerializer } from '@xmldom/xmldom';

Object.assign(self, { DOMParser, XMLSerializer });
