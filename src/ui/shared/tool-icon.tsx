import {
  Bell,
  BookOpen,
  Calculator,
  Calendar,
  Camera,
  ChartColumn,
  Check,
  Clock,
  CloudSun,
  Code,
  Download,
  FileText,
  Folder,
  Globe,
  Heart,
  Image,
  Languages,
  Link,
  List,
  Lock,
  type LucideIcon,
  Mail,
  MapPin,
  MessageSquare,
  Music,
  Pencil,
  Replace,
  Search,
  Send,
  Settings,
  Star,
  Trash2,
  User,
  WandSparkles,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';

/** By the words in the name of an SF Symbol. The first that fits counts. */
const icons: [RegExp, LucideIcon][] = [
  [/wand|sparkle/, WandSparkles],
  [/magnifyingglass/, Search],
  [/arrow\.(2\.|triangle\.2|left\.arrow\.right)/, Replace],
  [/location|map|\bpin/, MapPin],
  [/calendar/, Calendar],
  [/clock|timer|alarm|stopwatch/, Clock],
  [/cloud|sun|thermometer/, CloudSun],
  [/heart|figure|cross/, Heart],
  [/globe|network|safari/, Globe],
  [/envelope/, Mail],
  [/message|bubble/, MessageSquare],
  [/paperplane/, Send],
  [/bell/, Bell],
  [/trash/, Trash2],
  [/pencil/, Pencil],
  [/folder|tray/, Folder],
  [/camera/, Camera],
  [/photo/, Image],
  [/music|waveform|speaker/, Music],
  [/chevron\.left\.(forward)?slash|curlybraces|terminal/, Code],
  [/translate|character/, Languages],
  [/function|sum|number|plusminus|ruler/, Calculator],
  [/chart/, ChartColumn],
  [/book/, BookOpen],
  [/list/, List],
  [/doc|note|text/, FileText],
  [/gear|slider/, Settings],
  [/lock|key|shield/, Lock],
  [/person/, User],
  [/link/, Link],
  [/star/, Star],
  [/checkmark/, Check],
  [/arrow\.down/, Download],
];

/** Dark enough for a white icon. */
const colours: Record<string, string> = {
  red: '#c62828',
  orange: '#b45309',
  yellow: '#a16207',
  green: '#15803d',
  mint: '#047857',
  teal: '#0f766e',
  cyan: '#0e7490',
  blue: '#1d4ed8',
  indigo: '#4338ca',
  purple: '#7e22ce',
  pink: '#be185d',
  brown: '#78502c',
  gray: '#56635e',
};

export function ToolIcon({ icon, color }: { icon: string; color: string }): ReactNode {
  const Icon = icons.find(([words]) => words.test(icon))?.[1] ?? Wrench;
  const name = color.replace(/^system|\d$/g, '').toLowerCase();
  const named = Object.hasOwn(colours, name) ? colours[name] : undefined;
  // Any other text could be an address for the style to load.
  const backgroundColor = named ?? (/^(#[\da-f]{3,8}|rgba?\([\d\s,.]+\))$/i.test(color) ? color : colours.gray);
  return (
    <span className="tool-icon" style={{ backgroundColor }}>
      <Icon size={16} aria-hidden />
    </span>
  );
}
