#include "ptx/dwarf.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace gridlens::ptx::dwarf {
namespace {

constexpr size_t kMaxNesting = 512;

struct Section {
  std::vector<uint8_t> bytes;
  std::map<size_t, std::string_view> names;  // The addresses that are given by name, at their offsets.
};

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

std::string_view takeUntil(std::string_view& text, char separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view piece = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return trimmed(piece);
}

uint64_t numberIn(std::string_view text) {
  const bool hex = text.starts_with("0x");
  uint64_t number = 0;
  std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), number, hex ? 16 : 10);
  return number;
}

// An item is a number, a name, or a name plus a number.
void append(Section& section, std::string_view item, int bytes) {
  if (!item.empty() && (item[0] < '0' || item[0] > '9')) section.names[section.bytes.size()] = takeUntil(item, '+');
  const uint64_t number = numberIn(item);
  for (int i = 0; i < bytes; ++i) section.bytes.push_back(static_cast<uint8_t>(number >> (8 * i)));
}

std::map<std::string_view, Section> sectionsOf(std::string_view ptx) {
  std::map<std::string_view, Section> sections;
  Section* section = nullptr;
  while (!ptx.empty()) {
    std::string_view line = takeUntil(ptx, '\n');
    if (line.starts_with(".section")) {
      line.remove_prefix(8);
      section = &sections[takeUntil(line, '{')];
    } else if (line.starts_with('}')) {
      section = nullptr;
    } else if (section && line.starts_with(".b")) {
      const uint64_t bits = numberIn(takeUntil(line, ' ').substr(2));
      if (bits != 8 && bits != 16 && bits != 32 && bits != 64) damaged("a number has no known size");
      line = line.substr(0, line.find("//"));
      while (!line.empty()) append(*section, takeUntil(line, ','), static_cast<int>(bits / 8));
    }
  }
  return sections;
}

class Reader {
 public:
  Reader(const Section& section, uint64_t position) : section_(section), position_(position) {}

  uint64_t position() const { return position_; }
  bool atEnd() const { return position_ >= section_.bytes.size(); }

  uint8_t byte() {
    if (atEnd()) damaged("it ends too soon");
    return section_.bytes[position_++];
  }
  uint64_t fixed(int bytes) {
    uint64_t number = 0;
    for (int i = 0; i < bytes; ++i) number |= uint64_t{byte()} << (8 * i);
    return number;
  }
  uint64_t variable() {
    uint64_t number = 0;
    for (int shift = 0; shift < 70; shift += 7) {
      const uint8_t next = byte();
      number |= uint64_t{next & 0x7fU} << shift;
      if (next < 0x80) return number;
    }
    damaged("a number is too long");
  }
  std::string string() {
    std::string text;
    while (const uint8_t next = byte()) text += static_cast<char>(next);
    return text;
  }
  Place address() {
    const auto name = section_.names.find(position_);
    return {.symbol = name == section_.names.end() ? "" : std::string(name->second), .offset = fixed(8)};
  }

  // Nothing for an expression that computes a value, or gives only a piece of it.
  std::optional<Place> expression(uint64_t bytes) {
    constexpr uint8_t kAddress = 0x03, kPlus = 0x23, kRegister = 0x90;
    if (bytes > section_.bytes.size() - position_) damaged("it ends too soon");
    const uint64_t end = position_ + bytes;
    std::optional<Place> place = Place{};
    while (place && position_ < end) {
      const uint8_t operation = byte();
      if (operation == kAddress)
        place = address();
      else if (operation == kPlus)
        place->offset += variable();
      else if (operation == kRegister)
        place->reg = registerName(variable());
      else
        place.reset();
    }
    position_ = end;
    return place;
  }

 private:
  // A register's number is its name, read as one big-endian integer.
  static std::string registerName(uint64_t number) {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number & 0xff));
    return name;
  }

  const Section& section_;
  uint64_t position_;
};

struct Abbreviation {
  Tag tag{};
  bool hasChildren = false;
  std::vector<std::pair<Attribute, uint64_t>> forms;
};

std::map<uint64_t, Abbreviation> readAbbreviations(Reader reader) {
  std::map<uint64_t, Abbreviation> table;
  while (const uint64_t code = reader.variable()) {
    Abbreviation& entry = table[code] = {static_cast<Tag>(reader.variable()), reader.byte() != 0, {}};
    while (const uint64_t attribute = reader.variable())
      entry.forms.emplace_back(static_cast<Attribute>(attribute), reader.variable());
    reader.variable();
  }
  return table;
}

std::vector<Place> readLocationList(Reader reader) {
  std::vector<Place> places;
  while (true) {
    const Place from = reader.address(), to = reader.address();
    if (from.symbol.empty() && to.symbol.empty()) return places;
    if (auto place = reader.expression(reader.fixed(2))) {
      place->label = from.symbol;
      places.push_back(std::move(*place));
    }
  }
}

Value readValue(Reader& reader, Attribute attribute, uint64_t form, uint64_t unitStart, const Section& locations) {
  Value value{attribute};
  const auto block = [&](uint64_t bytes) {
    if (auto place = reader.expression(bytes)) value.places.push_back(std::move(*place));
  };
  // clang-format off
  switch (form) {
    case 0x01: value.text = reader.address().symbol; break;
    case 0x03: block(reader.fixed(2)); break;
    case 0x04: block(reader.fixed(4)); break;
    case 0x05: value.number = reader.fixed(2); break;
    case 0x06: value.number = reader.fixed(4); break;
    case 0x07: case 0x10: value.number = reader.fixed(8); break;
    case 0x08: value.text = reader.string(); break;
    case 0x09: block(reader.variable()); break;
    case 0x0a: block(reader.byte()); break;
    case 0x0b: case 0x0c: value.number = reader.byte(); break;
    case 0x0d: case 0x0f: value.number = reader.variable(); break;
    case 0x13: value.number = unitStart + reader.fixed(4); break;
    default: damaged(fmt::format("form {} is unknown", form));
  }
  // clang-format on
  if (attribute == Attribute::Location && form == 0x06) value.places = readLocationList({locations, value.number});
  return value;
}

const Value* own(const Entry& entry, Attribute attribute) {
  const auto found = std::ranges::find(entry.values, attribute, &Value::attribute);
  return found == entry.values.end() ? nullptr : &*found;
}

}  // namespace

void damaged(std::string_view why) { fail("the debug information in the PTX is damaged: {}", why); }

Tree::Tree(std::string_view ptx) {
  auto sections = sectionsOf(ptx);
  const Section& locations = sections[".debug_loc"];
  for (Reader reader(sections[".debug_info"], 0); !reader.atEnd();) {
    const uint64_t start = reader.position(), end = start + 4 + reader.fixed(4);
    if (reader.fixed(2) > 4) damaged("its version is too new");
    const auto abbreviations = readAbbreviations({sections[".debug_abbrev"], reader.fixed(4)});
    if (reader.byte() != 8) damaged("its addresses are not of 8 bytes");

    std::vector<Entry*> open;
    while (reader.position() < end) {
      const uint64_t key = reader.position(), code = reader.variable();
      if (code == 0) {
        if (!open.empty()) open.pop_back();
        continue;
      }
      const auto abbreviation = abbreviations.find(code);
      if (abbreviation == abbreviations.end()) damaged("an entry is of no known kind");
      Entry& entry = entries_[key] = {abbreviation->second.tag};
      for (const auto& [attribute, form] : abbreviation->second.forms)
        entry.values.push_back(readValue(reader, attribute, form, start, locations));
      (open.empty() ? units_ : open.back()->children).push_back(&entry);
      if (abbreviation->second.hasChildren) open.push_back(&entry);
      if (open.size() > kMaxNesting) damaged("its scopes nest too deeply");
    }
  }
}

const Entry* Tree::target(const Value* reference) const {
  if (!reference) return nullptr;
  const auto found = entries_.find(reference->number);
  if (found == entries_.end()) damaged("a reference leads nowhere");
  return &found->second;
}

const Value* Tree::find(const Entry& entry, Attribute attribute) const {
  const Entry* current = &entry;
  for (int step = 0; current && step < 4; ++step) {
    if (const Value* value = own(*current, attribute)) return value;
    const Value* origin = own(*current, Attribute::AbstractOrigin);
    current = target(origin ? origin : own(*current, Attribute::Specification));
  }
  return nullptr;
}

uint64_t Tree::number(const Entry& entry, Attribute attribute) const {
  const Value* value = find(entry, attribute);
  return value ? value->number : 0;
}

std::string Tree::text(const Entry& entry, Attribute attribute) const {
  const Value* value = find(entry, attribute);
  return value ? value->text : "";
}

const Entry* Tree::typeOf(const Entry& entry) const { return target(find(entry, Attribute::Type)); }

}  // namespace gridlens::ptx::dwarf
