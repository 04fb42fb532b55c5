Feature: Effects on defences
  These show only in "show stats". Those that land twice at login are undone once, so half of them stays.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario Outline: <effect> of <amount> changes "<line>"
    Armour class starts at 10 and changes once. Shielding starts at 0, changes twice and stops at 20.

    Given I give the character a <effect> effect of "<amount>" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "<line>: <during> "
    When I wait "1" turn
    And I type "show stats"
    Then I see "<line>: <after> "

    Examples:
      | effect    | amount | line         | during | after |
      | Barkskin  | 4      | Armour class | 6      | 10    |
      | Stoneskin | 4      | Armour class | 6      | 10    |
      | Cynosure  | 4      | Armour class | 14     | 10    |
      | Shield    | 4      | Shielding    | 8      | 4     |
      | Shield    | 15     | Shielding    | 20     | 5     |

  Scenario Outline: Protection from <harm> adds 1 resistance and its amount of protection
    Given I give the character a Protection from <harm> effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see the pattern "Resistances: <resists>$"
    And I see the pattern "Protections: <protects>$"
    When I wait "1" turn
    And I type "show stats"
    Then I see the pattern "Resistances: <resists after>$"
    And I see the pattern "Protections: <protects after>$"

    Examples: Both land twice
      | harm           | resists             | protects            | resists after       | protects after      |
      | Fire           | fire \+2            | fire \+8            | fire \+1            | fire \+4            |
      | Cold           | cold \+2            | cold \+8            | cold \+1            | cold \+4            |
      | Poison         | poison \+2          | poison \+8          | poison \+1          | poison \+4          |
      | Lightning      | lightning \+2       | lightning \+8       | lightning \+1       | lightning \+4       |
      | Fire and Ice   | cold \+2, fire \+2  | cold \+8, fire \+8  | cold \+1, fire \+1  | cold \+4, fire \+4  |
      | Stun and Death | death \+2, stun \+2 | death \+8, stun \+8 | death \+1, stun \+1 | death \+4, stun \+4 |

    Examples: The resistance lands only once
      | harm | resists  | protects | resists after | protects after |
      | Acid | acid \+1 | acid \+8 | none          | acid \+4       |

  Scenario Outline: <effect> adds 1 resistance, whatever its amount
    Given I give the character a <effect> effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "Resistances: <during>"
    And I see "Protections: none"
    When I wait "1" turn
    And I type "show stats"
    Then I see "Resistances: <after>"

    Examples:
      | effect                         | during            | after             |
      | Resist Fear                    | fear +2           | fear +1           |
      | Resist Blind                   | blind +2          | blind +1          |
      | Resist Stun                    | stun +2           | stun +1           |
      | Resist Lightning               | lightning +2      | lightning +1      |
      | Protection from Blind and Fear | blind +2, fear +2 | blind +1, fear +1 |

  Scenario: Resist Death takes back a protection that it never gave
    Given I give the character a resist death effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I type "show stats"
    Then I see "Resistances: death +2"
    And I see "Protections: death -1"
