Feature: Effects that an idle player cannot feel
  They stay that way: the vitals move by the third round on turn 2, and by nothing else.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "20"
    And I set the character's stamina to "3"
    And I set the character's max mana to "20"
    And I set the character's mana to "2"

  Scenario Outline: <a>, <b>, <c> and <d> only wear off
    Given I give the character these effects:
      | effect | amount | turns |
      | <a>    | 4      | 3     |
      | <b>    | 4      | 3     |
      | <c>    | 4      | 3     |
      | <d>    | 4      | 3     |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | max HP | stamina | mana |
      | 0    | 20 | 30     | 3       | 2    |
      | 1    | 20 | 30     | 3       | 2    |
      | 2    | 21 | 30     | 3       | 3    |
      | 3    | 21 | 30     | 3       | 3    |
    And I see "The <a> spell has worn off." on turn "3"
    And I see "The <b> spell has worn off." on turn "3"
    And I see "The <c> spell has worn off." on turn "3"
    And I see "The <d> spell has worn off." on turn "3"

    Examples: Flags for other rules, and effects that work only on worn items
      | a                      | b                 | c                         | d                  |
      | Breathe Water          | Feather Fall      | Night Vision              | Sacred Ring        |
      | Flight                 | Animal Affinity   | Speed                     | Flame Shield       |
      | Protection from Undead | Obfuscation       | Radiant Orb               | Ferocity           |
      | Savagery               | Polymorph         | Shapeshift                | Hunter's Mark      |
      | Detect Undead          | Trochilidae       | Protection from Hellspawn | Bazymon's Bounty   |
      | Lagniappe              | Drudgery          | Gnostikos                 | Cognoscere         |
      | Umbral Form            | Regenerate Health | Regenerate Mana           | Regenerate Stamina |
      | Regeneration           | Ataraxia          | Mark of Vitality          | Resist Zonk        |

    Examples: Effects of map cells, and those that do nothing for a player
      | a                      | b                        | c                      | d                    |
      | Fire                   | Ice                      | Darkness               | Poison Cloud         |
      | Web                    | Light                    | Concussion             | Find Secret Door     |
      | Illusion               | Dragon's Breath Fire     | Dragon's Breath Ice    | Turn Undead          |
      | Whirlwind              | Unlocked Horizontal Door | Unlocked Vertical Door | Find Secret Rockwall |
      | Hide Door              | Black Fog                | Lightning Storm        | Fire Storm           |
      | Lava                   | Lightning                | Fireball               | Blizzard             |
      | Ornic Flame            | Dragon's Breath Wind     | Dragon's Breath Storm  | Locust Swarm         |
      | Dragon's Breath Poison | Dragon's Breath Acid     | Shelter                | Fog                  |
      | Thunderwave            | Tempest                  | Exp                    | StamLeft             |
      | Wine                   | Water                    | Nitro                  | Whiskey              |
      | Rum                    | MindControl              | Flesh to Stone         | Weapon Proc          |
      | Remove Lesser Curse    | Remove Greater Curse     | Faerie Fire            | Acumen               |
      | Gumption               | Quaesitum                | Walking Death          | Ale                  |

  Scenario: Image and Hello Immobility do not even say that they wear off
    Given I give the character an image effect of "4" for "2" turns
    And I give the character a hello immobility effect of "4" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show effects"
    Then I see "Total = 2"
    And after "2" turns I have a current HP of "21"
    When I type "show effects"
    Then I see "Total = 0"
    And I never see "worn off"
