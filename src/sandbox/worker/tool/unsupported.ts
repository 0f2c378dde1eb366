/** The globals of the Scripting app that stand for the device or for views. */
export const deviceGlobals =
  `AVPlayer App Archive Assistant AudioRecorder BackgroundKeeper Bluetooth Calendar CalendarEvent Clipboard
Contact Data DateComponents DatePicker Device Dialog DocumentInteraction DocumentPicker FileManager HapticFeedback Health HealthUnit
HomeKit Intent JSX Keychain LiveActivity LocalAuth Location MailUI MapSearch MediaPlayer MessageUI Navigation Notification OAuth2
PDFDocument Pasteboard Photos QRCode QuickLook Reminder SQLite SSHClient Safari ShareSheet SharedAudioSession Shell Speech
SpeechRecognition Thread Translation UIImage UUID Vision Weather WebViewController Widget`.split(/\s+/);

export function unsupportedError(api: string): Error {
  return new Error(`${api} is not available in Skillmonkey: it needs the Scripting app on a device.`);
}

/** Can be imported and passed around, and fails only when it is used. */
export function unsupported(api: string): object {
  const fail = (name: string): never => {
    const error = unsupportedError(name);
    // Published tools catch it and report something else.
    console.warn(error.message);
    throw error;
  };
  return new Proxy(function standIn(): void {}, {
    get: (_, key) => (typeof key === 'symbol' ? undefined : fail(key === 'call' ? api : `${api}.${key}`)),
    apply: () => fail(api),
    construct: () => fail(api),
  });
}

/** Whatever `members` lacks is unsupported. */
export function withUnsupportedRest(prefix: string, members: object): object {
  return new Proxy(members, {
    get: (target, key) =>
      key in target || typeof key === 'symbol' || key === 'then' ? Reflect.get(target, key) : unsupported(prefix + key),
  });
}
