/** The pieces that a game's pages are made of. */
export type { Game, Page } from "../games";
export { SecretNotes } from "../notes/NotesPage";
export type { Answers, Offer, View } from "../protocol";
export { LoadCharacter } from "../table/CharacterFiles";
export { useTable, useView } from "../table/table";
export { Card, Cards, Empty, Stat, Tag } from "./Card";
export { Clock, ClockFace } from "./Clock";
export { Dialog } from "./Dialog";
export { Dice, Die } from "./Dice";
export { HouseRules } from "./HouseRules";
export { Icon, type IconName } from "./Icon";
export { Boxes, Dots } from "./Marks";
export { More, OfferButton, Offers, offerOf, offersOf, Take } from "./Offers";
export { Member, Party, playedBy } from "./Party";
export { Stakes } from "./Stakes";
export { Value } from "./Value";
export { counted, signed, titled } from "./words";
