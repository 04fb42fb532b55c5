Feature: Weapons

  Background:
    Given I add player and character "Ann"
    And the character is in "The Evennia Inn"

  Scenario: The barrel has one weapon for each guest
    Given the server is started
    When I log on as "Ann"
    And I type "get weapon"
    And I remember "You find (Kitchen knife|Rusty dagger|Rusty sword|Club)\." as "weapon"
    Then I carry "{weapon}"
    When I type "get weapon"
    Then I see "One weapon per person only."

  Scenario: Nobody fights without a weapon
    Given the server is started
    When I log on as "Ann"
    And I type "slash barrel"
    Then I see "Command 'slash barrel' is not available."

  # Each range is 3.5 standard deviations either way.
  Scenario Outline: A <attack> hits <rate> of the time
    Given the character carries "sword"
    And the server is started
    When I log on as "Ann"
    Then typing "<attack> barrel" "400" times shows "It's a hit!" between "<least>" and "<most>" times

    Examples:
      | attack | rate | least | most |
      | slash  | 40%  | 126   | 194  |
      | stab   | 28%  | 81    | 143  |

  Scenario: A stab at another player does double damage
    Given the character carries "magic sword"
    And I add player and character "Bob"
    And the character is in "The Evennia Inn"
    And the server is started
    When "Bob" logs on
    And I log on as "Ann"
    And I type "stab Bob" until I see "It's a hit!"
    Then "Bob" sees "Ann stabs at you with sword. It's a hit!"
    And "Bob"'s saved health is "10"
