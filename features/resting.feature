Feature: Resting
  Resting gives 1 HP, 1 stamina and 1 mana every turn, on top of the third round (turns 2, 5, 8 and so on).
  "rest" is a full-round command. It runs at the start of the next turn, which already heals.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "10"

  Scenario: Resting restores all three vitals
    The third round adds no stamina here, as HP is not full.

    Given I set the character's stamina to "1"
    And I set the character's max mana to "10"
    And I set the character's mana to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    Then I have this timeline:
      | turn | HP | stamina | mana |
      | 0    | 10 | 1       | 1    |
      | 1    | 11 | 2       | 2    |
      | 2    | 13 | 3       | 4    |
      | 3    | 14 | 4       | 5    |
    And I see "(resting)"

  Scenario: Meditating is twice as good
    Given I set the character's stamina to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "meditate"
    Then I have this timeline:
      | turn | HP | stamina |
      | 1    | 12 | 3       |
      | 2    | 15 | 5       |
      | 3    | 17 | 7       |
    And I see "(meditating)"

  Scenario: Resting stops at the maximum
    Given I set the character's max HP to "11"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "meditate"
    Then after "1" turn I have a current HP of "11"
    And my HP is unchanged for "2" turns

  Scenario: A command ends the rest
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    And I wait "1" turn
    And I type "look"
    Then I see "You are no longer resting."
    And I have this timeline:
      | turn | HP |
      | 1    | 11 |
      | 2    | 12 |
      | 3    | 12 |
      | 4    | 12 |

  Scenario: "show" does not end the rest
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    And I wait "1" turn
    And I type "show effects"
    Then I do not see "no longer resting"
    And I have this timeline:
      | turn | HP |
      | 2    | 13 |
      | 3    | 14 |

  Scenario: Resting heals only when the last damage is more than three turns old
    The venom bites once, on turn 1, so the rest begins to work on turn 5.

    Given I give the character a venom effect of "2" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I type "rest"
    Then I have this timeline:
      | turn | HP |
      | 1    | 8  |
      | 2    | 9  |
      | 4    | 9  |
      | 5    | 11 |
      | 6    | 12 |

  Scenario: Damage ends the rest for good
    Turn 2 gives 1 for resting and 1 for the third round, and then the poison takes 1.
    A character who was still resting would gain again from turn 6.

    Given I set the character's poisoned to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    Then I have this timeline:
      | turn | HP |
      | 1    | 11 |
      | 2    | 12 |
      | 5    | 13 |
      | 7    | 13 |

  Scenario: A regeneration bonus counts for resting too
    Bless lands twice at login, so the bonus is 4 and each helping is 5.

    Given I give the character a permanent bless effect of "2"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    Then I have this timeline:
      | turn | HP |
      | 1    | 15 |
      | 2    | 25 |
