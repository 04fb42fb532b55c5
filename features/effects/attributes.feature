Feature: Effects on attributes
  Every attribute starts at 12. "show stats" puts the temporary part in brackets.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario Outline: Temporary <attribute> lands once, and is undone
    Given I give the character a Temporary <attribute> effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "<attribute>: 12 (+4)"
    When I wait "1" turn
    And I type "show stats"
    Then I see "<attribute>: 12 (+0)"

    Examples:
      | attribute    |
      | Strength     |
      | Dexterity    |
      | Intelligence |
      | Wisdom       |
      | Constitution |
      | Charisma     |

  Scenario Outline: Permanent <attribute> lands twice, and is never undone
    Given I give the character a "Permanent <attribute>" effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "3" turns
    And I type "show stats"
    Then I see "<attribute>: 20 (+0)"

    Examples:
      | attribute    |
      | Strength     |
      | Dexterity    |
      | Intelligence |
      | Wisdom       |
      | Constitution |
      | Charisma     |

  Scenario: An attribute stops growing at 25
    Given I give the character a "Permanent Wisdom" effect of "10" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "Wisdom: 25 (+0)"

  Scenario: Permanent Strength stuns for three turns
    Given I give the character a "Permanent Strength" effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are stunned!"
    When I wait "2" turns
    And I type "drink water"
    And I wait "1" turn
    And I type "drink wine"
    Then I see "You drink a bottle of wine." on turn "4"
    And I never see "bottle of water"

  Scenario: Permanent Dexterity blinds for three turns
    Given I give the character a "Permanent Dexterity" effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are blind!" on turn "2"
    And I do not see "You are blind!" on turn "3"

  Scenario: Bless forgets to take its strength back
    Attributes get the amount once, and shielding gets it twice.

    Given I give the character a bless effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    Then I see "Strength: 12 (+4)  Dexterity: 12 (+4)"
    And I see "Constitution: 12 (+4)"
    And I see "Shielding: 8"
    When I wait "1" turn
    And I type "show stats"
    Then I see "Strength: 12 (+4)  Dexterity: 12 (+0)"
    And I see "Constitution: 12 (+0)"
    And I see "Shielding: 4"

  Scenario: A Youth Potion makes the old young
    It is drunk when the password is accepted, so its message comes before the main menu.

    Given I set the character's age to "70"
    And I give the character a youth potion effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    Then I see "You feel young again!"
    When I log off
    Then the character's saved age is "20"

  Scenario: A Youth Potion is wasted on the young
    Given I set the character's age to "35"
    And I give the character a youth potion effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    Then I see "The fluid is extremely bitter."
    When I log off
    Then the character's saved age is "35"
