Feature: Regeneration
  The third round falls on turns 2, 5, 8 and so on. It gives 1 HP, then 1 stamina if HP is full, and 1 mana.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: One HP comes back every third turn
    Given I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 0    | 1  |
      | 1    | 1  |
      | 2    | 2  |
      | 4    | 2  |
      | 5    | 3  |
      | 7    | 3  |
      | 8    | 4  |

  Scenario: Regeneration stops at the maximum
    Given I set the character's current HP to "29"
    And "hp <= max_hp" holds on every turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then within "2" turns I have a current HP of "30"
    And my HP is unchanged for "4" turns

  Scenario: Stamina waits until HP is full
    The third round that fills HP already counts.

    Given I set the character's current HP to "28"
    And I set the character's stamina to "3"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | stamina |
      | 0    | 28 | 3       |
      | 2    | 29 | 3       |
      | 5    | 30 | 4       |
      | 8    | 30 | 5       |

  Scenario: Mana does not wait, and stops at its own maximum
    Given I set the character's current HP to "1"
    And I set the character's max mana to "10"
    And I set the character's mana to "9"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | mana |
      | 1    | 1  | 9    |
      | 2    | 2  | 10   |
      | 5    | 3  | 10   |

  Scenario: Max HP includes both adjustments
    Given I set the character's HP adjustment to "5"
    And I set the character's HP doctored to "2"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have a max HP of "37"
    And after "2" turns I have a current HP of "31"

  Scenario: Max HP has no class cap
    Given I set the character's max HP to "500"
    And I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP | max HP |
      | 0    | 1  | 500    |
      | 1    | 1  | 500    |
      | 2    | 2  | 500    |

  Scenario: A free command draws a frame, but is not a turn
    Given I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "look"
    And I type "look"
    Then after "1" turn I have a current HP of "1"
    And after "1" turn my HP has changed by "+1"

  Scenario: The count starts again at each entry
    Given I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I drop the connection
    And I log on
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 1  |
      | 2    | 2  |

  Scenario: Shorter rounds change nothing but the pace
    Given I set the character's current HP to "1"
    And I set the server setting "round_seconds" to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have this timeline:
      | turn | HP |
      | 1    | 1  |
      | 2    | 2  |
